import { onUse } from "../support/on-use.js";

export type { Finding, FuzzArea, FuzzProgress, FuzzReport } from "../contract/fuzz.js";
export type { ExploreProgress, ExploreReport, ExploredCase } from "../contract/explore.js";
export type { ExploreOptions } from "./explore/explore.js";
export { formatExplore, type ExploreView } from "./explore/report.js";
export type { FuzzOptions } from "./fuzz.js";
export { formatFuzz, type FuzzView } from "./report.js";

/** Puts random sequences of DOS calls to a reference and a candidate, and writes each difference as a small probe. */
export const fuzz = onUse(async () => (await import("./fuzz.js")).fuzz);

/** Generates cases for a suite's reference, and adds to the suite those that reach new code or give a new result. */
export const explore = onUse(async () => (await import("./explore/explore.js")).explore);
