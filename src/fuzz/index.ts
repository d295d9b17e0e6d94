import { onUse } from "../support/on-use.js";

export type { Finding, FuzzArea, FuzzProgress, FuzzReport } from "../contract/fuzz.js";
export type { FuzzOptions } from "./fuzz.js";
export { formatFuzz, type FuzzView } from "./report.js";

/** Puts random sequences of DOS calls to a reference and a candidate, and writes each difference as a small probe. */
export const fuzz = onUse(async () => (await import("./fuzz.js")).fuzz);
