import * as z from "zod";
import { registersSchema } from "./stop.js";

const buffersSchema = z.record(z.string(), z.string());

/** One call of an interrupt, as a program sees it. */
export const callRecordSchema = z.object({
  interrupt: z.union([z.int(), z.literal("driver")]),
  before: registersSchema,
  after: registersSchema.optional().describe("Absent if it did not return."),
  buffersBefore: buffersSchema.describe("Bytes in hex, by the registers that point to them, such as DS:DX."),
  buffersAfter: buffersSchema,
  printed: z.string().optional().describe("The start of what it printed."),
  handlers: z
    .object({ criticalErrors: z.int(), criticalAx: z.int(), criticalDi: z.int(), breaks: z.int() })
    .optional()
    .describe("How often it called INT 24h, with which AX and DI, and INT 23h."),
  extendedError: registersSchema.optional().describe("What AH=59h gave after it."),
});

/** The same, with its place in a run. */
export const tracedCallSchema = callRecordSchema.extend({
  index: z.int().describe("In the trace."),
  step: z.int(),
  outputBefore: z.int().describe("How many bytes had been printed."),
});

export type CallRecord = z.infer<typeof callRecordSchema>;
export type TracedCall = z.infer<typeof tracedCallSchema>;
