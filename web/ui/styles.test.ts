import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";

const sheets = readdirSync("web", { recursive: true, encoding: "utf8" }).filter((path) =>
  path.endsWith(".css"),
);

test("every class and animation of ours begins with ph-, so that none restyles an author's view", () => {
  const names = sheets.flatMap((path) => {
    const heads =
      readFileSync(`web/${path}`, "utf8")
        .replace(/\/\*.*?\*\//gs, "")
        .match(/[^{};]+(?=\{)/g) ?? [];
    return heads.flatMap((head) => head.match(/(?<=\.|@keyframes )[a-z][\w-]*/gi) ?? []);
  });
  expect(names).toContain("ph-header");
  expect(names.filter((name) => !name.startsWith("ph-"))).toEqual([]);
});
