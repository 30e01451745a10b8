import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { applyPatch } from "./patch";

const vectors = JSON.parse(
  readFileSync(new URL("../../tests/vectors/patches.json", import.meta.url), "utf8"),
);

test.each(vectors)(
  "shared vector %# gives Python's result and leaves the old state alone",
  ({ before, patch, after }) => {
    const untouched = JSON.stringify([before, patch]);
    expect(applyPatch(before, patch)).toEqual(after);
    expect(JSON.stringify([before, patch])).toBe(untouched);
  },
);

test("what a patch does not touch keeps its identity", () => {
  const before = { board: { cells: [1] }, chat: { lines: [] } };
  expect(applyPatch(before, [[["board", "cells"], 1, 0, [2]]]).chat).toBe(before.chat);
});

test("__proto__ is a key like any other", () => {
  const after = applyPatch({}, [
    [["__proto__"], {}],
    [["__proto__", "x"], 1],
  ]);
  expect(JSON.stringify(after)).toBe('{"__proto__":{"x":1}}');
  expect(() => applyPatch({}, [[["__proto__", "x"], 1]])).toThrow("does not have");
  expect({}.x).toBeUndefined();
});
