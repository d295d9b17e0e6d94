export { RunProgress } from "../progress.js";
export { Symbols } from "../symbols/placement.js";
export { recordList, traceList } from "./lists.js";
export { Tracer } from "./tracer.js";
