import { expect, test } from "vitest";
import { board, cases } from "../../../../../tests/vectors/slides.json";
import { COLORS, DIRECTIONS, play } from "./sliding";

const read = ([robot, way]) => ({
  color: COLORS.find((color) => color[0] === robot),
  direction: DIRECTIONS.find((direction) => direction[0] === way),
});

test.each(cases)("slides as the server does: $moves", ({ robots, goal, rules, moves, made, end, solved }) => {
  const played = play({ board, robots, goal, ...rules }, moves.split(" ").map(read));
  expect([played.steps.length, played.robots, played.solved]).toEqual([made, end, solved]);
});
