import { readFileSync } from "node:fs";
import * as playhall from "playhall";
import * as social from "playhall/social";
import * as ticks from "playhall/ticks";
import { expect, test, vi } from "vitest";

vi.mock("@micropython/micropython-webassembly-pyscript/micropython.wasm", () => ({ default: "" }));

test("the docs name every export", () => {
  const pages = ["authors/views", "reference/browser", "authors/social", "authors/ticks"].map((page) =>
    readFileSync(`docs/${page}.md`, "utf8"),
  );
  const code = (pages.join("").match(/```.*?```|`[^`]+`/gs) ?? []).join(" ");
  const named = new Set(code.match(/\w+/g));
  expect(Object.keys({ ...playhall, ...social, ...ticks }).filter((name) => !named.has(name))).toEqual([]);
});
