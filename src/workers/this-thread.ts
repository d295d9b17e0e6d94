import { setFlagsFromString } from "node:v8";
import { compileScript } from "../machine/machine.js";
import { Engine, type EngineOptions } from "../engine/engine.js";
import { perform, type Runner } from "./task.js";

/** By then a call has shown that it is no short one. */
const OPTIMISE_AFTER_MS = 150;
/** V8 optimises only the function with this index. */
const FILTER = { none: "--wasm-tier-up-filter=999999", all: "--wasm-tier-up-filter=-1" };
/** The versions of V8 that are known to have that flag: any other would complain on standard error. */
const KNOWN_V8 = /^(11|12|13)\./;

/**
 * An engine on the caller's thread. Node does not exit until V8 has optimised the interpreter, which takes longer than
 * a short call, so for a process that makes one call (`isOneShot`) that work waits until it is likely to pay.
 */
export function onThisThread(options: EngineOptions, isOneShot = false): Runner {
  const engine = new Engine(options);
  let optimiseAt = Infinity;
  if (isOneShot && KNOWN_V8.test(process.versions.v8)) {
    // Code caches fit V8's flags as they were at its start.
    compileScript();
    setFlagsFromString(FILTER.none);
    optimiseAt = performance.now() + OPTIMISE_AFTER_MS;
  }
  const poll = (signal?: AbortSignal): boolean => {
    if (performance.now() > optimiseAt) {
      setFlagsFromString(FILTER.all);
      optimiseAt = Infinity;
    }
    return signal?.aborted ?? false;
  };
  return { perform: (task, signal) => perform(engine, task, () => poll(signal)) };
}
