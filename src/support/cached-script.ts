import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { Script } from "node:vm";

/** Set by the build, to the names of the scripts whose caches this run is to write. */
export const WRITES_CODE_CACHE = "DOS_ORACLE_WRITE_CODE_CACHE";

/** Arranges for `write` to be called once the script has run the functions that its cache is to hold. */
export type WhenWarm = (write: () => void) => void;

/**
 * A file of ASCII JavaScript as a function of these parameters. V8's code cache, in the file beside it, spares the parsing
 * and compiling, which would be a third of a short command. Only the kind of Node that built the package has one.
 */
export function compileCached(
  path: string,
  parameters: readonly string[],
  whenWarm: WhenWarm = (write) => process.once("exit", write),
): (...args: unknown[]) => unknown {
  const cache = `${path}.${process.version}-${process.platform}-${process.arch}.cache`;
  const isWriting = process.env[WRITES_CODE_CACHE]?.split(",").includes(basename(path));
  const cachedData = !isWriting && existsSync(cache) ? readFileSync(cache) : undefined;
  const source = `(function (${parameters.join()}) {${readFileSync(path, "latin1")}\n})`;
  const script = new Script(source, { filename: path, cachedData });
  if (isWriting) whenWarm(() => writeFileSync(cache, script.createCachedData()));
  return script.runInThisContext() as (...args: unknown[]) => unknown;
}
