import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { compileCached, type WhenWarm } from "./support/cached-script.js";
import { packagePath } from "./support/paths.js";

/** The entry of each bundle in dist/quick/. */
export const QUICK_ENTRIES = {
  asking: "src/cli/main-asking.ts",
  main: "src/cli/main.ts",
  worker: "src/worker-main.ts",
};

/**
 * Most of a short command, and of a worker's start, would go on finding, parsing and linking modules. So the build also
 * makes each as one CommonJS file, with the few libraries that it needs inside it and a code cache of its own.
 */
export function runQuick(name: keyof typeof QUICK_ENTRIES, whenWarm?: WhenWarm): void {
  const path = packagePath("dist", "quick", `${name}.cjs`);
  compileCached(path, ["require", "thisFile"], whenWarm)(createRequire(path), pathToFileURL(path).href);
}
