// Builds the library and pages into src/playhall/static/, and each bundled game's view into its dist/.
// Entries are found by name: web/NAME/index.ts is the import "playhall/NAME", web/NAME/main.tsx is the
// page NAME, and src/playhall/games/NAME/view/view.tsx is a view.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, resolve } from "node:path";
import { brotliCompressSync, constants, gzipSync } from "node:zlib";
import { build } from "esbuild";

const root = resolve(import.meta.dirname, "..");
const require = createRequire(import.meta.url);
const SHARED_PACKAGES = ["react", "react/jsx-runtime"];
const COPIED_FROM_VIEWS = /\.(svg|png|webp|jpg|mp3|ogg|wav|glb)$/;

const common = {
  absWorkingDir: root,
  bundle: true,
  splitting: true,
  minify: true,
  metafile: true,
  write: false,
  format: "esm",
  target: ["es2022", "safari16"],
  legalComments: "none",
  chunkNames: "chunk-[hash]",
  define: { "process.env.NODE_ENV": '"production"' },
  logLevel: "warning",
};

/** React is CommonJS, so an ES module has to list its names for views to import them. */
const namedExports = {
  name: "named-exports",
  setup(plugin) {
    plugin.onResolve({ filter: /^shared:/ }, ({ path }) => ({ path: path.slice(7), namespace: "shared" }));
    plugin.onLoad({ filter: /./, namespace: "shared" }, ({ path }) => ({
      contents: `export { default, ${Object.keys(require(path)).join(", ")} } from "${path}";`,
      resolveDir: root,
    }));
  },
};

/** Leaves the import map's names to the browser, also where a dependency asks with require(). */
const fromImportMap = {
  name: "from-import-map",
  setup(plugin) {
    plugin.onResolve({ filter: /^(playhall(\/\w+)?|react|react\/jsx-runtime)$/ }, ({ path, kind }) =>
      kind === "require-call" ? { path, namespace: "required" } : { path, external: true },
    );
    plugin.onLoad({ filter: /./, namespace: "required" }, ({ path }) => ({
      contents: `export * from "${path}";`,
    }));
  },
};

function foldersWith(parent, file) {
  return readdirSync(join(root, parent)).filter((name) => existsSync(join(root, parent, name, file)));
}

function licences(metafile) {
  const folders = Object.keys(metafile.inputs).map(
    (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0],
  );
  return [...new Set(folders.filter(Boolean))]
    .sort()
    .map((folder) => {
      const read = (name) => readFileSync(join(root, folder, name), "utf8");
      const { name, version, license } = JSON.parse(read("package.json"));
      const notice = readdirSync(join(root, folder)).find((file) => /^licen[cs]e/i.test(file));
      return `${name} ${version} (${license})\n\n${notice ? read(notice) : ""}`;
    })
    .join(`\n${"-".repeat(78)}\n`);
}

function write(path, contents) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, contents);
  if (!/\.(js|css|wasm)$/.test(path)) return;
  // The best Brotli takes seconds on a file the size of three.js, for a few percent.
  const quality = contents.length > 400_000 ? 9 : 11;
  writeFileSync(`${path}.gz`, gzipSync(contents, { level: 9 }));
  writeFileSync(
    `${path}.br`,
    brotliCompressSync(contents, { params: { [constants.BROTLI_PARAM_QUALITY]: quality } }),
  );
}

async function bundle(options) {
  const { outputFiles, metafile } = await build({ ...common, ...options });
  rmSync(options.outdir, { recursive: true, force: true });
  for (const file of outputFiles) write(file.path, file.contents);
  const notices = licences(metafile);
  if (notices) write(join(options.outdir, "licences.txt"), notices);
  return metafile.outputs;
}

async function buildLibrary() {
  const outdir = join(root, "src/playhall/static");
  const imports = [
    ["playhall", "web/index.ts"],
    ...foldersWith("web", "index.ts").map((name) => [`playhall/${name}`, `web/${name}/index.ts`]),
    ...SHARED_PACKAGES.map((name) => [name, `shared:${name}`]),
  ];
  const pages = foldersWith("web", "main.tsx").map((name) => [name, `web/${name}/main.tsx`]);
  const sources = [...imports, ...pages, ["base", "web/ui/base.css"], ["icon", "web/ui/icon.svg"]];
  const outputs = await bundle({
    outdir,
    entryPoints: sources.map(([name, source]) => ({ in: source, out: name.replace("/", "-") })),
    entryNames: "[name]-[hash]",
    loader: { ".svg": "copy", ".wasm": "file" },
    external: ["fs", "module", "path", "url"], // MicroPython asks for these only under Node.
    plugins: [namedExports],
  });

  const built = (source) =>
    Object.keys(outputs).find((path) => outputs[path].entryPoint === source) ??
    Object.keys(outputs).find((path) => source in outputs[path].inputs);
  const file = (source) => basename(built(source));
  const styles = (source) => [outputs[built(source)].cssBundle ?? []].flat().map((path) => basename(path));
  const chunks = (path) =>
    outputs[path].imports
      .filter(({ kind }) => kind === "import-statement")
      .flatMap((chunk) => [basename(chunk.path), ...chunks(chunk.path)]);
  const page = (source) => ({
    script: file(source),
    chunks: [...new Set(chunks(built(source)))],
    styles: styles(source),
  });
  const manifest = {
    icon: file("web/ui/icon.svg"),
    styles: [file("web/ui/base.css"), ...imports.flatMap(([, source]) => styles(source))],
    imports: Object.fromEntries(imports.map(([name, source]) => [name, file(source)])),
    pages: Object.fromEntries(pages.map(([name, source]) => [name, page(source)])),
  };
  write(join(outdir, "manifest.json"), JSON.stringify(manifest, null, 2));
}

async function buildView(game) {
  const source = join(root, "src/playhall/games", game, "view");
  const outdir = join(source, "../dist");
  await bundle({ outdir, entryPoints: [join(source, "view.tsx")], plugins: [fromImportMap] });
  for (const name of readdirSync(source).filter((file) => COPIED_FROM_VIEWS.test(file))) {
    write(join(outdir, name), readFileSync(join(source, name)));
  }
}

await Promise.all([buildLibrary(), ...foldersWith("src/playhall/games", "view/view.tsx").map(buildView)]);
