import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { build, type BuildOptions } from "esbuild";
import { removeCodeCaches, writeCodeCaches } from "./build/code-caches.js";
import { buildPage, PAGE_LIBRARIES } from "./build/page.js";
import { hashSources } from "./build/source-hash.js";
import { packagePath } from "../src/support/paths.js";
import { buildEmulator } from "../emulator/build.js";

const COMMON: BuildOptions = {
  absWorkingDir: packagePath(),
  bundle: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
};
/** The libraries inside quick.cjs: see src/load-quick.ts. */
const INLINED = [
  "zod",
  "commander",
  "env-paths",
  "canonicalize",
  "p-map",
  "diff",
  "lru-cache",
  "@bjorn3/browser_wasi_shim",
];

removeCodeCaches();
buildEmulator();
writeFileSync(packagePath("dist", "build-id.txt"), hashSources());

await build({
  ...COMMON,
  entryPoints: {
    index: "src/index.ts",
    cli: "src/cli/start.ts",
    worker: "src/start-worker.ts",
  },
  outdir: "dist",
  splitting: true,
  packages: "external",
  format: "esm",
});

const { dependencies } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { dependencies: object };
await build({
  ...COMMON,
  entryPoints: ["src/quick.ts"],
  outfile: "dist/quick.cjs",
  external: Object.keys(dependencies).filter((name) => !INLINED.includes(name)),
  format: "cjs",
  minifyWhitespace: true,
  minifySyntax: true,
  define: { "import.meta.url": "thisFile" },
  banner: { js: '"use strict";' },
  // A script that comes from a code cache cannot import.
  supported: { "dynamic-import": false },
  legalComments: "none",
});
escapeToAscii(packagePath("dist", "quick.cjs"));
writeFileSync(packagePath("dist", "quick.licenses.txt"), INLINED.map(licencesOf).join("\n"));
await buildPage(PAGE_LIBRARIES.map(licencesOf).join("\n"));
await writeCodeCaches();

/** esbuild has done so everywhere but in regular expressions. */
function escapeToAscii(path: string): void {
  const escape = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  writeFileSync(path, readFileSync(path, "utf8").replace(/[\u0080-\uffff]/g, escape));
}

function licencesOf(name: string): string {
  const files = readdirSync(packagePath("node_modules", name)).filter((file) => /^licen[cs]e/i.test(file));
  return files.map((file) => `${name}\n\n${readFileSync(packagePath("node_modules", name, file), "utf8")}`).join("\n");
}
