/** The game in words, for the page and for screen readers. */
import { formatSeconds, isolate } from "playhall";
import {
  COLORS,
  column,
  DIRECTIONS,
  type Played,
  row,
  SIDE,
  type Squares,
  squareOf,
  targetOf,
  WALL,
} from "./sliding";
import type { Attempt } from "./state";
import type { Line, Move, Notebook, Puzzle, Result, Standing } from "./types";

export const NO_SCORE = "No scoring solution yet";
export const TURN_OWED = "Not yet: the robot must turn at least once on its way.";

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
export const place = (square: number): string => `column ${column(square) + 1}, row ${row(square) + 1}`;

export const effort = ({ moves, robots }: Pick<Standing, "moves" | "robots">): string =>
  `${count(moves, "move")}, ${count(robots, "robot")}`;

export function task(puzzle: Puzzle): string {
  const { color, shape, square } = targetOf(puzzle);
  const taker = puzzle.any_robot ? "any robot" : `the ${color} robot`;
  const turn = puzzle.must_turn ? " It must turn at least once." : "";
  return `Get ${taker} to the ${color} ${shape} at ${place(square)}.${turn}`;
}

export function shortTask(puzzle: Puzzle): string {
  const { color, shape } = targetOf(puzzle);
  return puzzle.any_robot ? `Any robot: ${shape}` : `${capital(color)} to the ${shape}`;
}

const DAY_PARTS: Intl.DateTimeFormatOptions = { weekday: "short", day: "numeric", month: "short" };

export const dayName = (day: string, parts = DAY_PARTS): string =>
  new Date(day).toLocaleDateString("en-GB", { ...parts, timeZone: "UTC" });

/** A day's clock may run for hours. */
export const duration = (seconds: number): string =>
  seconds < 3600
    ? formatSeconds(seconds)
    : `${Math.floor(seconds / 3600)}:${formatSeconds(seconds % 3600).padStart(5, "0")}`;

export const positions = (robots: Squares): string =>
  COLORS.map((color) => `${capital(color)} is at ${place(squareOf(robots, color))}.`).join(" ");

const SIDES = { up: "above", right: "to the right", down: "below", left: "to the left" };
const list = (items: string[]): string => new Intl.ListFormat("en-GB").format(items);

export function wallsAt(walls: Squares, square: number): string {
  const sides = DIRECTIONS.filter((way) => (walls[square] ?? 0) & WALL[way]).map((way) => SIDES[way]);
  return sides.length > 0 ? `${sides.length > 1 ? "walls" : "a wall"} ${list(sides)}` : "no walls";
}

/** Where the walls cross one row or column (from 0), leaving out the board's rim. */
export function wallsAcross(walls: Squares, line: "row" | "column", index: number): string {
  const [side, across] = line === "row" ? [WALL.right, "column"] : [WALL.down, "row"];
  const after = Array.from({ length: SIDE - 1 }, (_, step) => step)
    .filter((step) => (walls[line === "row" ? index * SIDE + step : step * SIDE + index] ?? 0) & side)
    .map((step) => String(step + 1));
  const found = after.length > 1 ? `walls after ${across}s` : `a wall after ${across}`;
  return `${capital(line)} ${index + 1} has ${after.length > 0 ? `${found} ${list(after)}` : "no walls"}.`;
}

export function verdict({ best, optimal }: Result, you: string, practice: boolean): string {
  if (!best) return practice ? "Here is the way." : "Skipped.";
  if (practice && best.player !== you) return `${isolate(best.name)} solved it.`;
  if (practice) return best.moves === optimal.length ? "Perfect!" : "Solved!";
  if (!best.scores) return "Nobody scores.";
  return best.player === you ? "You win!" : `${isolate(best.name)} wins!`;
}

export function comparison({ best, optimal }: Result): string {
  if (!best) return `The shortest way has ${count(optimal.length, "move")}.`;
  const rest = best.moves === optimal.length ? "the shortest possible" : `the shortest is ${optimal.length}`;
  return `${count(best.moves, "move")}: ${rest}.`;
}

export const spell = ({ color, direction }: Move): string => `${color} ${direction}`;

export function newestHint({ hint_length, hint_robots, hint_moves }: Notebook): string | null {
  const move = hint_moves.at(-1);
  if (move) return `Move ${hint_moves.length}: ${spell(move)}.`;
  if (hint_robots.length > 0) return `Move ${list([...hint_robots])}.`;
  return hint_length === null ? null : `It takes ${count(hint_length, "move")}.`;
}

/** Where the player's line first left every shortest one. Null if it is one of them. */
export function detour({ moves, kept, examined, shortest }: Line): string | null {
  if (moves.length === 0) return null;
  if (!examined) return "Comparing your moves with the shortest ways…";
  if (kept === null) return "Your moves could not be compared with the shortest ways in time.";
  if (kept === shortest.length) return null;
  const stray = moves[kept];
  if (!stray) return `You were on a shortest way, ${count(shortest.length - kept, "move")} from the goal.`;
  if (kept === 0) return `No shortest way begins with your first move, ${spell(stray)}.`;
  return `You were on a shortest way for ${count(kept, "move")}. Move ${kept + 1}, ${spell(stray)}, left it.`;
}

export function describe({ selected, bumps }: Attempt, { steps, robots, arrived, solved }: Played): string {
  if (solved) return `Solved in ${count(steps.length, "move")}.`;
  const where = `${capital(selected)} is at ${place(squareOf(robots, selected))}.`;
  const news = `${bumps ? "Blocked. " : ""}${arrived ? `${TURN_OWED} ` : ""}`;
  return `${news}${where} ${count(steps.length, "move")} so far.`;
}
