/** What moves do to a puzzle. `puzzle.py` does the same on the server. */
import type { Goal, Move, Puzzle } from "./types";

export type Color = Move["color"];
export type Direction = Move["direction"];
export type Squares = readonly number[];

export const SIDE = 16;
export const COLORS: readonly Color[] = ["red", "green", "blue", "yellow", "silver"];
export const DIRECTIONS: readonly Direction[] = ["up", "right", "down", "left"];
export const WALL = { up: 1, right: 2, down: 4, left: 8 };
const STEP = { up: -SIDE, right: 1, down: SIDE, left: -1 };

export const column = (square: number): number => square % SIDE;
export const row = (square: number): number => Math.floor(square / SIDE);
export const squareOf = (robots: Squares, color: Color): number => robots[COLORS.indexOf(color)] as number;
export const targetOf = (puzzle: Puzzle): Goal => puzzle.board.goals[puzzle.goal] as Goal;

/** Where a robot stops. */
export function slide(walls: Squares, robots: Squares, { color, direction }: Move): number {
  let square = squareOf(robots, color);
  while (!((walls[square] ?? 15) & WALL[direction]) && !robots.includes(square + STEP[direction])) {
    square += STEP[direction];
  }
  return square;
}

export interface Step extends Move {
  from: number;
  to: number;
}

export interface Played {
  /** Without the moves that were blocked. */
  steps: Step[];
  robots: Squares;
  /** A robot that may take the goal stands on it. It may still have to turn. */
  arrived: boolean;
  solved: boolean;
}

export function play(puzzle: Puzzle, moves: readonly Move[]): Played {
  const robots = [...puzzle.robots];
  const steps: Step[] = [];
  for (const move of moves) {
    const from = squareOf(robots, move.color);
    const to = slide(puzzle.board.walls, robots, move);
    robots[COLORS.indexOf(move.color)] = to;
    if (to !== from) steps.push({ ...move, from, to });
  }
  const target = targetOf(puzzle);
  const taker = COLORS[robots.indexOf(target.square)];
  const arrived = taker !== undefined && (puzzle.any_robot || taker === target.color);
  const axes = steps.filter((step) => step.color === taker).map((step) => row(step.from) === row(step.to));
  return { steps, robots, arrived, solved: arrived && (!puzzle.must_turn || new Set(axes).size === 2) };
}

/** The moves that one robot can make. */
export function openSteps(walls: Squares, robots: Squares, color: Color): Step[] {
  const from = squareOf(robots, color);
  return DIRECTIONS.map((direction) => {
    const move = { color, direction };
    return { ...move, from, to: slide(walls, robots, move) };
  }).filter((step) => step.to !== from);
}

export const robotsIn = (moves: readonly Move[]): number => new Set(moves.map((move) => move.color)).size;
