import type { Request } from "../../contract/request.js";
import { sha256OfJson } from "../../support/hash.js";

/**
 * Lets the first call of each boot run alone, and the others when it has ended. They then find its snapshot in the
 * cache, where each worker would otherwise boot the same new kernel.
 */
export function createBootGate(): <Result>(request: Request, run: () => Promise<Result>) => Promise<Result> {
  const firstCalls = new Map<string, Promise<unknown>>();
  return ({ bootFiles, configSys, addConfigSys, bootInput }, run) => {
    const key = sha256OfJson({ bootFiles, configSys, addConfigSys, bootInput });
    const first = firstCalls.get(key);
    if (first) return first.then(run);
    const result = run();
    const ignore = (): void => {};
    firstCalls.set(key, result.then(ignore, ignore));
    return result;
  };
}
