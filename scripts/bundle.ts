import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { build, type BuildOptions } from "esbuild";
import { removeCodeCaches, writeCodeCaches } from "./build/code-caches.js";
import { buildPage, PAGE_LIBRARIES } from "./build/page.js";
import { hashSources } from "./build/source-hash.js";
import { QUICK_ENTRIES } from "../src/run-quick.js";
import { packagePath } from "../src/support/paths.js";
import { buildEmulator } from "../emulator/build.js";

const COMMON: BuildOptions = {
  absWorkingDir: packagePath(),
  bundle: true,
  platform: "node",
  target: "node20",
  logLevel: "warning",
};
/** The libraries inside the bundles of dist/quick/: see src/run-quick.ts. */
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
/** The command line by the path that the manual gives. To import a CommonJS file would have Node scan it first. */
const CLI_MODULE = `#!/usr/bin/env node
import { createRequire } from "node:module";
createRequire(import.meta.url)("./cli.cjs");
`;
/** The command by its name, for a suite's own commands: see src/host/commands.ts. */
const SHIMS = {
  "dos-oracle": '#!/bin/sh\nexec node "${0%/*}/../cli.cjs" "$@"\n',
  "dos-oracle.cmd": '@node "%~dp0..\\cli.cjs" %*\r\n',
};

removeCodeCaches();
buildEmulator();
writeFileSync(packagePath("dist", "build-id.txt"), hashSources());

await build({
  ...COMMON,
  entryPoints: { index: "src/index.ts", main: "src/cli/main.ts" },
  outdir: "dist",
  splitting: true,
  packages: "external",
  format: "esm",
});

// Each entry is one small CommonJS file, since Node's loader of ES modules would delay its start.
await build({
  ...COMMON,
  entryPoints: { cli: "src/cli/start.ts", worker: "src/start-worker.ts" },
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  define: { "import.meta.url": "thisFile" },
  banner: { js: '"use strict"; const thisFile = require("node:url").pathToFileURL(__filename).href;' },
});
writeFileSync(packagePath("dist", "cli.js"), CLI_MODULE, { mode: 0o755 });
mkdirSync(packagePath("dist", "bin"), { recursive: true });
for (const [name, text] of Object.entries(SHIMS))
  writeFileSync(packagePath("dist", "bin", name), text, { mode: 0o755 });

const { dependencies } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { dependencies: object };
await build({
  ...COMMON,
  entryPoints: QUICK_ENTRIES,
  outdir: "dist/quick",
  outExtension: { ".js": ".cjs" },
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
for (const name of Object.keys(QUICK_ENTRIES)) escapeToAscii(packagePath("dist", "quick", `${name}.cjs`));
writeFileSync(packagePath("dist", "quick", "licenses.txt"), INLINED.map(licencesOf).join("\n"));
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
