import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type * as Quick from "./quick.js";
import { compileCached } from "./support/cached-script.js";

/**
 * Most of a short command, and of a worker's start, would go on finding, parsing and linking modules. So the build also
 * makes both as one CommonJS file, with the few libraries that they need inside it.
 */
export function loadQuick(): typeof Quick {
  const url = new URL("quick.cjs", import.meta.url);
  const module = { exports: {} };
  compileCached(fileURLToPath(url), ["module", "require", "thisFile"])(module, createRequire(url), url.href);
  return module.exports as typeof Quick;
}
