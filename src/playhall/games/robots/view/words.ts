/** The game in words, for the page and for screen readers. */
import { COLORS, column, row, type Squares, squareOf, targetOf } from "./sliding";
import type { Puzzle, Result, Standing } from "./types";

export const count = (number: number, noun: string): string => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);
export const place = (square: number): string => `column ${column(square) + 1}, row ${row(square) + 1}`;

export const effort = ({ moves, robots }: Pick<Standing, "moves" | "robots">): string =>
  `${count(moves, "move")}, ${count(robots, "robot")}`;

export function task(puzzle: Puzzle): string {
  const { color, shape, square } = targetOf(puzzle);
  return `Get the ${color} robot to the ${color} ${shape} at ${place(square)}.`;
}

export const positions = (robots: Squares): string =>
  COLORS.map((color) => `${capital(color)} is at ${place(squareOf(robots, color))}.`).join(" ");

export function verdict({ best, optimal }: Result, you: string, practice: boolean): string {
  if (!best) return practice ? "Here is the way." : "Skipped.";
  if (practice) return best.moves === optimal.length ? "Perfect!" : "Solved!";
  if (!best.scores) return "Nobody scores.";
  return best.player === you ? "You win!" : `${best.name} wins!`;
}

export function comparison({ best, optimal }: Result): string {
  if (!best) return `The shortest way has ${count(optimal.length, "move")}.`;
  const rest = best.moves === optimal.length ? "the shortest possible" : `the shortest is ${optimal.length}`;
  return `${count(best.moves, "move")}: ${rest}.`;
}
