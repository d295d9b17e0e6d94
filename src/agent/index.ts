import { onUse } from "../support/on-use.js";

export { findBase, type Base } from "./gate/base.js";
export type { GateOptions, GateReport } from "./gate/gate.js";
export type { Goal } from "./gate/goal.js";
export { formatGate } from "./gate/report.js";
export type { InitOptions } from "./init/init.js";
export type { InitStep } from "./init/step.js";
export type { LoopReport } from "./loop/loop.js";
export type { LoopOptions } from "./loop/options.js";
export { formatLoop } from "./loop/report.js";

/** Runs the build, the check and the `after` commands, and compares the protected paths. */
export const runGate = onUse(async () => (await import("./gate/gate.js")).runGate);
/** Starts an agent afresh and runs the gate, until each task passes or needs a person. */
export const runLoop = onUse(async () => (await import("./loop/loop.js")).runLoop);
/** Sets a project up, overwriting nothing. */
export const initProject = onUse(async () => (await import("./init/init.js")).initProject);
