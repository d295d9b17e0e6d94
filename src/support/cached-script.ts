import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { Script } from "node:vm";

/** Set by the build, for the one run that writes the caches. */
export const WRITES_CODE_CACHE = "DOS_ORACLE_WRITE_CODE_CACHE";

/**
 * A file of ASCII JavaScript as a function of these parameters. V8's code cache, in the file beside it, spares the parsing
 * and compiling, which would be a third of a short command. Only the kind of Node that built the package has one.
 */
export function compileCached(path: string, parameters: readonly string[]): (...args: unknown[]) => unknown {
  const cache = `${path}.${process.version}-${process.platform}-${process.arch}.cache`;
  const isWriting = process.env[WRITES_CODE_CACHE] !== undefined;
  const cachedData = !isWriting && existsSync(cache) ? readFileSync(cache) : undefined;
  const source = `(function (${parameters.join()}) {${readFileSync(path, "latin1")}\n})`;
  const script = new Script(source, { filename: path, cachedData });
  // By then it has every function that the run has called.
  if (isWriting) process.once("exit", () => writeFileSync(cache, script.createCachedData()));
  return script.runInThisContext() as (...args: unknown[]) => unknown;
}
