import { onUse } from "../support/on-use.js";

export type { WhyCause, WhyReport } from "../contract/why.js";
export { formatWhy } from "../report/why-text.js";
export type { WhyOptions } from "./why.js";

/** Builds, and finds the DOS calls that make one case fail, each with a small probe that shows it. */
export const why = onUse(async () => (await import("./why.js")).why);
