export { createOracle } from "./oracle/create.js";
export { OracleError, type Diagnostic, type ErrorCode } from "./contract/errors.js";
export { DEFAULTS, LIMITS } from "./contract/limits.js";
export type { Batch, BatchAnswer } from "./contract/batch.js";
export type { BootDisk } from "./contract/block.js";
export type { FileContent } from "./contract/content.js";
export type { Inspection, Table, TableName } from "./contract/inspection.js";
export { DEBUG_LIMITS, type DebugOptions, type TraceOptions } from "./contract/debug-options.js";
export type * from "./contract/oracle.js";
export type { AssembleRequest, Content, DiffRequest, Request } from "./contract/request.js";
export type { Stop } from "./contract/stop.js";
export type {
  AssembleResult,
  Caveat,
  Checkpoint,
  DiffResult,
  ImageInfo,
  Outcome,
  Provenance,
  Screen,
  Step,
  TraceEntry,
  Transcript,
} from "./contract/transcript.js";
export * from "./suite/index.js";
export * from "./fuzz/index.js";
export * from "./explain/index.js";
export * from "./agent/index.js";
export * from "./upgrade/index.js";
