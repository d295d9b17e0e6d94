import * as z from "zod";
import { requestSchema, requestShape } from "./request.js";
import { stopSchema } from "./stop.js";

// prettier-ignore
export const CALL_AREAS = [
  "handles", "directories", "attributes", "searches", "fcbs", "memory", "devices", "processes", "system", "floppy",
  "tables", "multiplex", "sectors", "drivers", "boot", "volumes",
] as const;

export const FUZZ_AREAS = [...CALL_AREAS, "shell"] as const;

export const FUZZ_LIMITS = {
  seed: 0xffffffff,
  cases: 100_000_000,
  seconds: 604_800,
  /** Over HTTP and MCP. */
  servedSeconds: 120,
  servedBootBytes: 2 * 1024 * 1024,
  findings: 500,
} as const;

/** A seed that is not given is below this, so that it is easy to type. */
export const RANDOM_SEEDS = 1_000_000;

/** The length of a run that is given neither `cases` nor `seconds`. */
export const DEFAULT_FUZZ_SECONDS = 20;

export const fuzzSettingsShape = {
  seed: z
    .int()
    .min(0)
    .max(FUZZ_LIMITS.seed)
    .optional()
    .describe("With cases, the same seed gives the same result. Default: a random one."),
  cases: z.int().min(1).max(FUZZ_LIMITS.cases).optional().describe("Stop after this many sequences of calls."),
  seconds: z.number().positive().max(FUZZ_LIMITS.seconds).optional(),
  areas: z.array(z.enum(FUZZ_AREAS)).min(1).max(100).optional().describe("Only calls of these areas. Default: all."),
};

export const fuzzImagesShape = {
  images: z
    .array(z.string().min(1))
    .length(2, "must be two: the reference, then the candidate")
    .describe("The reference, then the candidate, which alone gets bootFiles and configSys."),
  bootFiles: requestShape.bootFiles,
  configSys: requestShape.configSys,
};

/** Over HTTP and MCP. */
export const fuzzRequestSchema = z.strictObject({
  ...fuzzImagesShape,
  ...fuzzSettingsShape,
  seconds: z
    .number()
    .positive()
    .max(FUZZ_LIMITS.servedSeconds)
    .optional()
    .describe(`Stop after this long. Default ${DEFAULT_FUZZ_SECONDS}.`),
});

const findingSchema = z.object({
  title: z.string(),
  name: z.string().describe("A file name for it, less the extension."),
  cause: z.string().describe("The kind of difference. The text report groups findings by it."),
  source: z.string().describe("A probe for the kit. It is empty if there are commands."),
  commands: z.array(z.string()).optional().describe("Of the area shell: lines to type, in place of a probe."),
  comment: z.string().optional().describe("With commands: that of their case, which ends in its signature."),
  masks: z.array(z.string()).optional().describe("With commands: those that their case needs."),
  options: requestSchema
    .pick({ drives: true, addConfigSys: true, bootFiles: true, files: true, commands: true, input: true })
    .optional()
    .describe("Request keys that the probe needs."),
  file: z.string().optional().describe("Where the probe was written."),
  reference: z.string().describe("What the probe prints on the reference."),
  candidate: z.string().describe("What it prints on the candidate."),
  detail: z.string().optional().describe("What differs beside the output, such as how the candidate ends."),
  postMortem: stopSchema.optional(),
  alsoIn: z.array(z.string()).describe("Other functions whose differences were put down to the same cause."),
});

export const fuzzReportSchema = z.object({
  seed: z.int(),
  cases: z.int().describe("Sequences of calls that were put to both sides."),
  calls: z.int().describe("DOS calls that were compared."),
  shellSteps: z.int().optional().describe("Command lines and batch files that were compared, if any were."),
  stoppedBy: z.enum(["cases", "seconds", "findings", "candidate", "cancel", "error"]),
  findings: z.array(findingSchema),
  known: z.array(z.string()).describe("The suite's cases that the candidate fails already."),
  accepted: z.array(z.string()).optional().describe("Those in which it differs on purpose, if there are any."),
  agreed: z.int().optional().describe("With accepted: the number of those in which it agrees."),
  corpus: z
    .object({ inherited: z.int(), kept: z.int() })
    .optional()
    .describe("On this host: how many cases it had from earlier runs, and keeps for later ones."),
  warnings: z.array(z.string()),
  error: z.string().optional().describe("Why the findings could not all be written or recorded."),
});

export type CallArea = (typeof CALL_AREAS)[number];
export type FuzzArea = (typeof FUZZ_AREAS)[number];
export type FuzzRequest = z.infer<typeof fuzzRequestSchema>;
export type FuzzSettings = Pick<FuzzRequest, keyof typeof fuzzSettingsShape>;
export type Finding = z.infer<typeof findingSchema>;
export type FuzzReport = z.infer<typeof fuzzReportSchema>;

/** How far a run has come. */
export type FuzzProgress = Pick<FuzzReport, "cases" | "calls" | "shellSteps"> & { findings: number };

export interface RunControl {
  /** The most cases in flight. Default: one more than there are cores. */
  jobs?: number;
  /** Ends the run early. The report then has what was found so far. */
  signal?: AbortSignal;
  onProgress?: (progress: FuzzProgress) => void;
}
