import * as z from "zod";

export const TABLE_NAMES = ["mcb", "psp", "sft", "cds", "dpb", "devices", "vectors", "disk"] as const;

/** The most entries that one table of `inspect` lists. */
export const MAX_TABLE_ENTRIES = 4096;

const value = z.union([z.string(), z.number(), z.boolean(), z.null(), z.array(z.number().nullable())]);

const tableSchema = z.object({
  layout: z.string().optional().describe("Which DOS's layout the entries were read in."),
  entries: z
    .array(z.record(z.string(), z.union([value, z.record(z.string(), value)])))
    .describe("Decoded fields, with the bytes in hex as raw."),
  problems: z
    .array(
      z.object({
        kind: z.enum(["loop", "wild-pointer", "unknown-layout", "not-found", "limit"]),
        message: z.string(),
        raw: z.string().optional(),
      }),
    )
    .optional(),
});

export const inspectionSchema = z.partialRecord(z.enum(TABLE_NAMES), tableSchema);

export type TableName = (typeof TABLE_NAMES)[number];
export type Table = z.infer<typeof tableSchema>;
export type TableEntry = Table["entries"][number];
export type TableProblem = NonNullable<Table["problems"]>[number];
export type Inspection = z.infer<typeof inspectionSchema>;
