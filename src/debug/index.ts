export { nameClobberers } from "./clobberers.js";
export { findStops } from "./debugger.js";
export { examineFailure } from "./post-mortem.js";
export type { Replayable } from "./replay.js";
