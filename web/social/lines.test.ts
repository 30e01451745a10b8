import { expect, test } from "vitest";
import { inOrder, isolateNames, keyOf } from "./lines";

test("team and private lines follow the public line that they came after", () => {
  const said = { text: "", player: "ann", name: "Ann", color: "" };
  const lines = inOrder([
    { ...said, id: 1 },
    { ...said, id: 2 },
    { ...said, id: 1, after: 1 },
    { ...said, id: 2, after: 1 },
    { id: 1, after: 0, text: "", tone: "info" as const },
  ]);
  expect(lines.map(keyOf)).toEqual(["private 1", "public 1", "team 1", "team 2", "public 2"]);
});

test("only right-to-left names are isolated", () => {
  expect(isolateNames("Ann mutes שרה 2!.", [{ name: "Ann" }, { name: "שרה 2!" }])).toBe(
    "Ann mutes \u2068שרה 2!\u2069.",
  );
});
