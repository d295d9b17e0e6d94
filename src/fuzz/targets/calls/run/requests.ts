import type { Batch } from "../../../../contract/batch.js";
import type { Request } from "../../../../contract/request.js";
import type { Setup } from "../case.js";
import { compile } from "./compile.js";
import { CELL, LOG, LOG_FILE, type LogTarget } from "./layout.js";
import type { PlannedStep } from "./plan.js";

export const OTHER_FILES = { "FUZZ.PAD": "padding ".repeat(900) };
export const OTHER_CLOCK = "1995-06-15T12:34:20";

const PROGRAM = "FUZZ.COM";
/** A healthy case needs a tenth of this, unless it waits for a floppy. */
const TIME_LIMIT_MS = { plain: 3000, floppy: 10_000 };

/** With no steps, it is the request of a batch. */
export function requestOf(setup: Setup | undefined, steps: PlannedStep[], target: LogTarget): Request {
  return {
    program: { name: PROGRAM, base64: compile(steps, target).toString("base64") },
    timeLimitMs: timeLimitOf(setup),
    debug: { postMortem: false, ...(steps.length > 0 && { effects: true }) },
    ...(target === "file" && { collect: [LOG_FILE] }),
    ...setup,
  };
}

export function timeLimitOf(setup: Setup | undefined): number {
  return setup?.drives ? TIME_LIMIT_MS.floppy : TIME_LIMIT_MS.plain;
}

export function batchOf(cases: PlannedStep[][], target: LogTarget): Batch {
  return { programs: cases.map((steps) => compile(steps, target)), result: { start: LOG, endPointer: CELL.logEnd } };
}
