import { readdirSync, readFileSync } from "node:fs";
import { transformSync } from "esbuild";
import { expect, test, vi } from "vitest";

vi.mock("@micropython/micropython-webassembly-pyscript/micropython.wasm", () => ({ default: "" }));

const MODULES: Record<string, object> = {
  playhall: await import("playhall"),
  "playhall/client": await import("playhall/client"),
  "playhall/social": await import("playhall/social"),
  "playhall/ticks": await import("playhall/ticks"),
  react: await import("react"),
};
const SCRIPT = /^```jsx?\b.*?\n(.*?)^```|<script type="module">(.*?)<\/script>/gms;

const pages = readdirSync("docs", { recursive: true, encoding: "utf8" }).filter((name) =>
  name.endsWith(".md"),
);
const textOf = (page: string) => readFileSync(`docs/${page}`, "utf8");
const scripts = pages.flatMap((page) =>
  [...textOf(page).matchAll(SCRIPT)].map((found) => [page, found[1] ?? found[2] ?? ""] as const),
);

function unknownImports(script: string): string[] {
  return [...script.matchAll(/import \{(.*?)\} from "(.*?)"/gs)].flatMap(([, names = "", from = ""]) => {
    const module = MODULES[from.endsWith("/client.js") ? "playhall/client" : from] ?? {};
    return (names.match(/\w+/g) ?? []).filter((name) => !(name in module));
  });
}

test.each(scripts)("a script in %s parses, and imports what exists", (_, script) => {
  transformSync(script, { loader: "jsx" });
  expect(unknownImports(script)).toEqual([]);
});

test("a name that is not exported is found", () => {
  expect(unknownImports('import { html, useRom } from "playhall";')).toEqual(["useRom"]);
});

test("the manual names every export", () => {
  const text = ["authors/views", "reference/browser", "authors/social", "authors/ticks"].map((page) =>
    textOf(`${page}.md`),
  );
  const named = new Set((text.join("").match(/```.*?```|`[^`]+`/gs) ?? []).join(" ").match(/\w+/g));
  const exported = ["playhall", "playhall/social", "playhall/ticks"].flatMap((name) =>
    Object.keys(MODULES[name] ?? {}),
  );
  expect(exported.filter((name) => !named.has(name))).toEqual([]);
});
