import { readFileSync } from "node:fs";
import * as playhall from "playhall";
import * as social from "playhall/social";
import { expect, test } from "vitest";

test("the docs name every export", () => {
  const pages = ["views", "browser", "social"].map((page) => readFileSync(`docs/${page}.md`, "utf8"));
  const code = (pages.join("").match(/```.*?```|`[^`]+`/gs) ?? []).join(" ");
  const named = new Set(code.match(/\w+/g));
  expect(Object.keys({ ...playhall, ...social }).filter((name) => !named.has(name))).toEqual([]);
});
