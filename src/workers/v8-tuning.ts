// V8's flags are those of the whole process, so only one that is about to end changes them. Code caches fit the flags
// as they were at its start, so each thread must have loaded its scripts by then.
import { setFlagsFromString } from "node:v8";
import { WRITES_CODE_CACHE } from "../support/cached-script.js";

/** The versions of V8 that are known to have these flags: any other would complain on standard error. */
const IS_KNOWN_V8 = /^(11|12|13)\./.test(process.versions.v8);
/** In processor time. By then a call has shown that it is no short one. */
const OPTIMISE_AFTER_MS = 150;
const CASES_WORTH_INLINING = 600;
/** The filter has V8 optimise only the WebAssembly function with this index. */
const OPTIMISER = {
  off: "--wasm-tier-up-filter=999999 --no-turbofan --wasm-lazy-validation",
  on: "--wasm-tier-up-filter=-1 --turbofan",
};

/**
 * Node does not exit until V8 has optimised the interpreter, which takes longer than a short call. So that work waits
 * until it is likely to pay. The function that this gives must be called often.
 */
export function postponeOptimising(): () => void {
  setFlags(OPTIMISER.off);
  const until = processorMs() + OPTIMISE_AFTER_MS;
  let nextLook = performance.now() + OPTIMISE_AFTER_MS;
  return () => {
    if (performance.now() < nextLook) return;
    const left = until - processorMs();
    nextLook = left > 0 ? performance.now() + left : Infinity;
    if (left <= 0) setFlags(OPTIMISER.on);
  };
}

/** Each worker optimises the same code again. To inline its calls takes longer than a small suite gains by it. */
export function tuneForSuite(cases: number): void {
  if (cases < CASES_WORTH_INLINING) setFlags("--no-turbo-inlining");
}

function setFlags(flags: string): void {
  if (IS_KNOWN_V8 && process.env[WRITES_CODE_CACHE] === undefined) setFlagsFromString(flags);
}

function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
