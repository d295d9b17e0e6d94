import * as z from "zod";
import { MASK_LIMITS } from "../contract/check.js";
import { messageOf, refusal } from "../contract/errors.js";
import { refuseOversized } from "../contract/counts.js";
import { DEBUG_LIMITS } from "../contract/debug-options.js";
import { parseWith } from "../contract/parse.js";
import { requestSchema, requestShape } from "../contract/request.js";
import { outcomeSchema } from "../contract/transcript.js";
import { hostPathShape } from "./host-paths.js";

const FORMAT = 1;
const MAX_TIMEOUT_SECONDS = 3600;
const MAX_EXIT_CODE = 255;
const LEAVES_OUT = /^(skip|exclude|disable|ignore|omit|except)$/i;

const text = z.string().min(1);
const percentage = z.number().min(0).max(100).optional();

/** The keys of a candidate that runs in the oracle's machine. */
const guestShape = {
  launch: requestShape.launch,
  loadSegment: z
    .preprocess(fromHex, requestShape.loadSegment)
    .optional()
    .describe('Where direct puts the program: a number, or hex in a string. Default "2000h".'),
  symbols: z
    .union([text, z.array(text).max(DEBUG_LIMITS.symbolFiles)])
    .optional()
    .describe(
      "Maps and listings, each HOST or HOST@SEGMENT. Post-mortems and coverage then name your labels and lines.",
    ),
};

const imageCandidateSchema = z.strictObject({
  image: text.describe("An image of the store."),
  bootFiles: z.record(text, text).default({}).describe("Your kernel, shell or driver: DOS path to host file."),
  ...guestShape,
});
const diskCandidateSchema = z.strictObject({
  disk: text.describe("A disk image that your build makes: a hard disk, a floppy or a bare boot sector."),
  ...guestShape,
});
const commandCandidateSchema = z.strictObject({
  command: text.describe("A command line of this host that runs a DOS program."),
  timeoutSeconds: z
    .number()
    .positive()
    .max(MAX_TIMEOUT_SECONDS)
    .optional()
    .describe(
      `Up to ${MAX_TIMEOUT_SECONDS}. Default: the case's own limit, plus 5 seconds. The whole process group is then ended.`,
    ),
});

export const CANDIDATE_FORMS = {
  command: commandCandidateSchema,
  disk: diskCandidateSchema,
  image: imageCandidateSchema,
};

// A plain union would say only that no form fits, and not which key is at fault.
const candidateSchema = z.unknown().transform((value, context) => {
  if (typeof value === "string" && value !== "") return value;
  const form = Object.entries(CANDIDATE_FORMS).find(([key]) => value instanceof Object && key in value)?.[1];
  const parsed = form?.safeParse(value);
  if (parsed?.success && !hasStrayLoadSegment(parsed.data)) return parsed.data;
  const message = parsed
    ? '"loadSegment" goes with "launch": "direct"'
    : 'must be the name of an image, { "image", "bootFiles" }, { "disk" } or { "command" }';
  for (const issue of parsed?.error?.issues ?? [{ code: "custom", message }]) context.addIssue({ ...issue });
  return z.NEVER;
});

const oneOrMore = <Schema extends z.ZodType>(schema: Schema, what: string) =>
  z.union([schema, z.array(schema).min(1)], { error: `must be ${what}, or a list of those` }).optional();

const maskSchema = text.max(MASK_LIMITS.length).superRefine((mask, context) => {
  try {
    new RegExp(mask);
  } catch (error) {
    context.addIssue({ code: "custom", message: `must be a regular expression. ${messageOf(error)}` });
  }
});

/** The keys that say how an answer is judged. They are no part of the question, so no recording depends on them. */
const judgingShape = {
  masks: z
    .array(maskSchema)
    .max(MASK_LIMITS.masks)
    .optional()
    .describe("Regular expressions for text that may differ. A case has the suite's and its own."),
  require: z
    .strictObject({
      exitCode: oneOrMore(z.int().min(0).max(MAX_EXIT_CODE), `a number from 0 to ${MAX_EXIT_CODE}`),
      outcome: oneOrMore(outcomeSchema, `one of ${outcomeSchema.options.join(", ")}`),
    })
    .refine(
      ({ exitCode, outcome = "completed" }) => exitCode === undefined || [outcome].flat().includes("completed"),
      'has an "exitCode", which only a run that is "completed" has',
    )
    .optional()
    .describe("How each run must end, on both sides. A case's own replaces the suite's."),
};

export const configSchema = z.strictObject({
  format: z.literal(FORMAT, { error: `must be ${FORMAT}. A higher number needs a newer dos-oracle` }),
  reference: z
    .string({ error: 'must be the name of an image, such as "freedos"' })
    .describe("The image that recordings come from."),
  candidate: candidateSchema
    .optional()
    .describe(
      "The DOS under test: an image's name, or one of the forms below. With none, only the reference is asked.",
    ),
  encoding: requestShape.encoding.describe(
    "Of the cases and their includes, if it is not UTF-8. A case may name another.",
  ),
  fixtures: z.array(text).default([]).describe("Folders whose files go on C: for every case."),
  build: z
    .array(text)
    .default([])
    .describe(
      "Commands that make the candidate. All that judges it runs them first. If one fails, its output is shown and nothing is judged.",
    ),
  after: z.array(text).default([]).describe("Commands that the gate runs after the check."),
  protect: z.array(text).default([]).describe("More files and folders that the gate protects. Each must be committed."),
  coverage: z
    .strictObject({ instructions: percentage, branches: percentage, lines: percentage })
    .optional()
    .describe("The least percentage of the candidate that the cases must run, for the gate."),
  ...judgingShape,
});

export const caseOptionsSchema = requestSchema
  .omit({ image: true, program: true, source: true })
  .extend({ ...hostPathShape, ...judgingShape, comment: z.string().optional().describe("For readers.") });

/** `oracle.json`. Its host paths are relative to the suite's folder. */
export type SuiteConfig = z.infer<typeof configSchema>;
export type CaseOptions = z.infer<typeof caseOptionsSchema>;
export type ImageCandidate = z.infer<typeof imageCandidateSchema>;
export type DiskCandidate = z.infer<typeof diskCandidateSchema>;
export type CommandCandidate = z.infer<typeof commandCandidateSchema>;

/** `file` names the text in errors. */
export function parseConfig(json: string, file: string): SuiteConfig {
  return parseOptions(configSchema, json, file);
}

export function parseCaseOptions(json: string, file: string): CaseOptions {
  return parseOptions(caseOptionsSchema, json, file);
}

export function parseJson(json: string, file: string): unknown {
  try {
    return JSON.parse(json.replace(/^\uFEFF/, ""));
  } catch (error) {
    throw refusal(`${file} is not valid JSON: ${messageOf(error)}. Fix it.`);
  }
}

function parseOptions<Schema extends z.ZodObject>(schema: Schema, json: string, file: string): z.infer<Schema> {
  const value = parseJson(json, file);
  refuseOversized(value);
  const key = findLeavingOut(value);
  if (key) {
    throw refusal(
      `${file} has the key "${key}". No case can be left out: one that is not asked proves nothing. Remove the key.`,
    );
  }
  return parseWith(schema, value, file);
}

function findLeavingOut(value: unknown): string | undefined {
  if (typeof value !== "object" || value === null) return undefined;
  for (const [key, child] of Object.entries(value)) {
    if (LEAVES_OUT.test(key)) return key;
    const below = findLeavingOut(child);
    if (below) return `${key}.${below}`;
  }
  return undefined;
}

/** JSON has no hex numbers, so a segment may be a string such as "2000h". */
function fromHex(value: unknown): unknown {
  const digits = typeof value === "string" ? /^(?:0x)?([\da-f]{1,4})h?$/i.exec(value)?.[1] : undefined;
  return digits === undefined ? value : Number.parseInt(digits, 16);
}

function hasStrayLoadSegment(candidate: ImageCandidate | DiskCandidate | CommandCandidate): boolean {
  return "loadSegment" in candidate && candidate.loadSegment !== undefined && candidate.launch !== "direct";
}
