/** The game in words, for the page and for screen readers. */
import { formatSeconds, isolate, language, t, tn } from "playhall";
import {
  COLORS,
  type Color,
  column,
  DIRECTIONS,
  type Direction,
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

export const NO_SCORE = t("No scoring solution yet");
export const TURN_OWED = t("Not yet: the robot must turn at least once on its way.");

export const moveCount = (count: number): string => tn("{count} move", "{count} moves", { count });
export const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
export const place = (square: number): string =>
  t("column {column}, row {row}", { column: column(square) + 1, row: row(square) + 1 });

export const COLOR_NAMES: Record<Color, string> = {
  red: t("red"),
  green: t("green"),
  blue: t("blue"),
  yellow: t("yellow"),
  silver: t("silver"),
};
export const colorTitle = (color: Color): string => capital(COLOR_NAMES[color]);
export const WAYS: Record<Direction, string> = {
  up: t("up", { context: "direction" }),
  right: t("right", { context: "direction" }),
  down: t("down", { context: "direction" }),
  left: t("left", { context: "direction" }),
};
const SHAPES = { cross: t("cross"), gear: t("gear"), moon: t("moon"), planet: t("planet") };

export const effort = ({ moves, robots }: Pick<Standing, "moves" | "robots">): string =>
  `${moveCount(moves)}, ${tn("{count} robot", "{count} robots", { count: robots })}`;

function goalOf(puzzle: Puzzle) {
  const { color, shape, square } = targetOf(puzzle);
  return { color: COLOR_NAMES[color], shape: SHAPES[shape], place: place(square) };
}

export function task(puzzle: Puzzle): string {
  const goal = goalOf(puzzle);
  const get = puzzle.any_robot
    ? t("Get any robot to the {color} {shape} at {place}.", goal)
    : t("Get the {color} robot to the {color} {shape} at {place}.", goal);
  return puzzle.must_turn ? `${get} ${t("It must turn at least once.")}` : get;
}

export function shortTask(puzzle: Puzzle): string {
  const goal = goalOf(puzzle);
  return puzzle.any_robot ? t("Any robot: {shape}", goal) : capital(t("{color} to the {shape}", goal));
}

/** Our English is British: the day before the month, and no comma before "and". */
const LOCALE = language === "en" ? "en-GB" : language;
const DAY_PARTS: Intl.DateTimeFormatOptions = { weekday: "short", day: "numeric", month: "short" };

export const dayName = (day: string, parts = DAY_PARTS): string =>
  new Date(day).toLocaleDateString(LOCALE, { ...parts, timeZone: "UTC" });

/** A day's clock may run for hours. */
export const duration = (seconds: number): string =>
  seconds < 3600
    ? formatSeconds(seconds)
    : `${Math.floor(seconds / 3600)}:${formatSeconds(seconds % 3600).padStart(5, "0")}`;

const position = (robots: Squares, color: Color): string =>
  t("{color} is at {place}.", { color: colorTitle(color), place: place(squareOf(robots, color)) });

export const positions = (robots: Squares): string =>
  COLORS.map((color) => position(robots, color)).join(" ");

const SIDES = { up: t("above"), right: t("to the right"), down: t("below"), left: t("to the left") };
const list = (items: string[]): string => new Intl.ListFormat(LOCALE).format(items);

export function wallsAt(walls: Squares, square: number): string {
  const sides = DIRECTIONS.filter((way) => (walls[square] ?? 0) & WALL[way]).map((way) => SIDES[way]);
  return sides.length > 0
    ? tn("a wall {sides}", "walls {sides}", { count: sides.length, sides: list(sides) })
    : t("no walls");
}

/** Where the walls cross one row or column (from 0), leaving out the board's rim. */
export function wallsAcross(walls: Squares, line: "row" | "column", index: number): string {
  const side = line === "row" ? WALL.right : WALL.down;
  const after = Array.from({ length: SIDE - 1 }, (_, step) => step)
    .filter((step) => (walls[line === "row" ? index * SIDE + step : step * SIDE + index] ?? 0) & side)
    .map((step) => String(step + 1));
  const found = { number: index + 1, count: after.length, after: list(after) };
  if (after.length === 0)
    return line === "row"
      ? t("Row {number} has no walls.", found)
      : t("Column {number} has no walls.", found);
  return line === "row"
    ? tn(
        "Row {number} has a wall after column {after}.",
        "Row {number} has walls after columns {after}.",
        found,
      )
    : tn(
        "Column {number} has a wall after row {after}.",
        "Column {number} has walls after rows {after}.",
        found,
      );
}

export function verdict({ best, optimal }: Result, you: string, practice: boolean): string {
  if (!best) return practice ? t("Here is the way.") : t("Skipped.");
  if (practice && best.player !== you) return t("{name} solved it.", { name: isolate(best.name) });
  if (practice) return best.moves === optimal.length ? t("Perfect!") : t("Solved!");
  if (!best.scores) return t("Nobody scores.");
  return best.player === you ? t("You win!") : t("{name} wins!", { name: isolate(best.name) });
}

export function comparison({ best, optimal }: Result): string {
  if (!best) return t("The shortest way has {moves}.", { moves: moveCount(optimal.length) });
  const lengths = { moves: moveCount(best.moves), least: optimal.length };
  return best.moves === optimal.length
    ? t("{moves}: the shortest possible.", lengths)
    : t("{moves}: the shortest is {least}.", lengths);
}

export const spell = ({ color, direction }: Move): string => `${COLOR_NAMES[color]} ${WAYS[direction]}`;

export function newestHint({ hint_length, hint_robots, hint_moves }: Notebook): string | null {
  const move = hint_moves.at(-1);
  if (move) return t("Move {number}: {move}.", { number: hint_moves.length, move: spell(move) });
  if (hint_robots.length > 0)
    return t("Move {robots}.", { robots: list(hint_robots.map((color) => COLOR_NAMES[color])) });
  return hint_length === null ? null : t("It takes {moves}.", { moves: moveCount(hint_length) });
}

/** Where the player's line first left every shortest one. Null if it is one of them. */
export function detour({ moves, kept, examined, shortest }: Line): string | null {
  if (moves.length === 0) return null;
  if (!examined) return t("Comparing your moves with the shortest ways…");
  if (kept === null) return t("Your moves could not be compared with the shortest ways in time.");
  if (kept === shortest.length) return null;
  const stray = moves[kept];
  if (!stray)
    return t("You were on a shortest way, {moves} from the goal.", {
      moves: moveCount(shortest.length - kept),
    });
  const move = spell(stray);
  if (kept === 0) return t("No shortest way begins with your first move, {move}.", { move });
  return t("You were on a shortest way for {moves}. Move {number}, {move}, left it.", {
    moves: moveCount(kept),
    number: kept + 1,
    move,
  });
}

export function describe({ selected, bumps }: Attempt, { steps, robots, arrived, solved }: Played): string {
  const count = steps.length;
  if (solved) return tn("Solved in {count} move.", "Solved in {count} moves.", { count });
  const made = t("{moves} so far.", { moves: moveCount(count) });
  return [bumps && t("Blocked."), arrived && TURN_OWED, position(robots, selected), made]
    .filter(Boolean)
    .join(" ");
}
