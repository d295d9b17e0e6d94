/** What `fuzz` and `explore` ask of a server beyond a plain run: batches, coverage and forced jumps. */
import * as z from "zod";
import { damageSchema } from "./effects.js";
import { requestSchema } from "./request.js";
import { transcriptSchema } from "./transcript.js";

/** Each may print as much as a run, and all of their answers go into one string. */
export const MAX_SERVED_PROGRAMS = 32;
const MAX_ADDRESS = 0x10ffef;

const forcedSchema = z.strictObject({
  address: z.int().min(0).max(MAX_ADDRESS),
  way: z.enum(["taken", "not taken"]),
});

export const batchRequestSchema = z.strictObject({
  format: z.literal(1),
  request: requestSchema,
  batch: z
    .strictObject({
      programs: z.array(z.base64()).max(MAX_SERVED_PROGRAMS),
      result: z.strictObject({ start: z.int(), endPointer: z.int() }),
      withDamage: z.boolean().optional(),
    })
    .optional()
    .describe("Variants of the request's program. Without it, the request itself is run."),
  forced: forcedSchema.optional().describe("A conditional jump that is made to go one way."),
  coverage: z
    .strictObject({
      from: z.enum(["boot", "shell", "program"]).optional(),
      withFiles: z.boolean().optional(),
      withOracleWork: z.boolean().optional(),
      system: requestSchema.describe("The keys of a plain boot, whose files are those that are covered."),
    })
    .optional(),
});

const programAnswerSchema = z.object({
  output: z.string(),
  result: z.string(),
  effects: z.object({ damage: z.array(damageSchema), openFiles: z.array(z.string()) }).optional(),
});

export const batchReplySchema = z.object({
  transcript: transcriptSchema.optional(),
  answers: z.array(programAnswerSchema.nullable()).optional(),
  coverage: z
    .object({ words: z.array(z.int()), brotli: z.string() })
    .optional()
    .describe("Where each run has been, by file and offset. It holds no code."),
});

export type BatchRequest = z.infer<typeof batchRequestSchema>;
export type BatchReply = z.infer<typeof batchReplySchema>;
