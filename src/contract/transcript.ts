import * as z from "zod";
import { tracedCallSchema } from "./call.js";
import { effectsSchema } from "./effects.js";
import { inspectionSchema } from "./inspection.js";
import { registersSchema, stopSchema } from "./stop.js";

export const outcomeSchema = z.enum([
  "completed",
  "waiting-for-input",
  "timeout",
  "halted",
  "rebooted",
  "crashed",
  "output-limit",
]);

const bytes = z.object({ base64: z.string() });

const stepSchema = z.object({
  command: z.string(),
  output: z.string(),
  stdout: z.string().optional().describe("The rest of output, without stderr."),
  stderr: z.string().describe("The part of output written to handle 2."),
  exitCode: z.int().nullable().describe("Of the last program that the shell started for the line; null if none ended."),
  termination: z.enum(["normal", "ctrl-c", "critical-error", "resident"]).nullable(),
  exception: z
    .string()
    .optional()
    .describe("A processor exception that the program did not deal with. DOS may turn it into an ordinary exit."),
});

const traceEntrySchema = z.object({
  step: z.int().describe("The index in steps, or -1 in the boot."),
  function: z.string().describe("AH, or AX where AL picks a subfunction, in hex: 3Dh, 4400h."),
  name: z.string(),
  args: z.string(),
  result: z.string(),
  clobbered: z.array(z.string()).optional().describe("Registers that the call changed and must not."),
  clobberedAt: z.record(z.string(), z.string()).optional().describe("The instruction that last changed each."),
  interrupt: z
    .union([z.int(), z.literal("driver")])
    .optional()
    .describe("This and all below: with trace as an object."),
  caller: z.string().optional().describe("CS:IP of the call, in hex."),
  symbol: z.string().optional(),
  source: z.string().optional(),
  before: registersSchema.optional(),
  after: registersSchema.optional(),
});

const screenSchema = z.object({
  lines: z.array(z.string()).describe("One per row, without trailing blanks; none in a graphics mode."),
  cursor: z.object({ row: z.int(), column: z.int() }).describe("Counted from 0."),
});

const checkpointSchema = z.object({
  name: z.string(),
  screen: screenSchema,
  colors: z
    .array(z.object({ row: z.int(), column: z.int(), attribute: z.int() }))
    .optional()
    .describe("In a text mode: each place where the colour changes. A row starts as grey on black, which is 7."),
  screenshot: bytes.optional().describe("A PNG, in a graphics mode."),
});

const caveatSchema = z.object({ code: z.string(), message: z.string() });

const provenanceSchema = z.object({
  image: z.string(),
  imageSha256: z.string(),
  machine: z.string().describe("The emulator, firmware, hooks, clock and JIT policy: an answer changes only with it."),
  assembler: z.string().optional(),
  kit: z.string().optional().describe("The probe.inc that a source included: its version, and a hash of its text."),
  requestSha256: z.string(),
});

const bootFileUseSchema = z.enum(["ran", "read", "not-run", "unread"]);
export type BootFileUse = z.infer<typeof bootFileUseSchema>;

export const transcriptSchema = z.object({
  format: z.literal(1),
  outcome: outcomeSchema,
  detail: z.string().optional().describe("Unless completed: what happened, where, and what to try."),
  output: z.string().describe("All that the commands printed, as code page 437 with CRLF as \\n."),
  outputBase64: z.string().describe("The same, as exact bytes."),
  exitCode: z.int().nullable().describe("The last step's."),
  steps: z.array(stepSchema).describe("One per command started."),
  elapsedMs: z
    .int()
    .optional()
    .describe("The emulated time of the commands, outside the digest. Releases up to 0.2.0 lack it."),
  bootOutput: z.string().describe("What DOS printed while it booted."),
  files: z.record(z.string(), bytes).describe("Collected files, by upper-case path relative to C:\\."),
  filesRead: z
    .array(z.string())
    .optional()
    .describe("With bootFiles or configSys: the files of the boot disk that the guest read, in that order."),
  filesReadByBoot: z.array(z.string()).optional().describe("Those of them that it read before the first step."),
  bootFileUse: z
    .record(z.string(), bootFileUseSchema)
    .optional()
    .describe(
      "Of each boot file: its code `ran`, it was `read` as data, it may be code and was `not-run`, or `unread`.",
    ),
  trace: z.array(traceEntrySchema).optional(),
  calls: z
    .array(tracedCallSchema)
    .optional()
    .describe("With debug.calls: the traced calls as data, but those that only print."),
  drivesUsed: z.array(z.string()).optional().describe("With debug.calls: those whose sectors the steps read or wrote."),
  functionsCalled: z.array(z.string()).optional().describe("With debug.calls: those of INT 21h, as in 3Dh and 4400h."),
  inspect: inspectionSchema.optional(),
  effects: effectsSchema.optional().describe("With debug.effects: what the steps did beside their output."),
  stops: z.array(stopSchema).optional().describe("Of debug, in the order in which they happened."),
  postMortem: stopSchema.optional().describe("The place where a run first went wrong."),
  checkpoints: z
    .array(checkpointSchema)
    .optional()
    .describe("The screen at each checkpoint of input that was reached."),
  screen: screenSchema.optional().describe("With screen, or if a waitFor of input was never met."),
  screenOnly: z
    .array(z.string())
    .optional()
    .describe(
      "Without screen or screenshot: the rows of the final screen with text that output lacks; none in a graphics mode.",
    ),
  screenshot: bytes.optional().describe("A PNG."),
  caveats: z.array(caveatSchema).describe("The known gaps of the emulator that this run touched."),
  provenance: provenanceSchema,
  digest: z.string().describe("SHA-256 of the answer alone: two kernels that agree have one digest."),
});

export const diffResultSchema = z.object({
  agree: z.boolean(),
  transcripts: z.array(transcriptSchema).describe("One per image, in the order asked."),
  patch: z
    .string()
    .describe("The lines that differ from the first image's answer and, with trace, the first DOS call that does."),
});

export const diagnosticSchema = z.object({
  severity: z.enum(["error", "warning"]),
  file: z.string(),
  line: z.int(),
  message: z.string(),
});

export const assembleResultSchema = z.object({
  base64: z.string(),
  diagnostics: z.array(diagnosticSchema),
  listing: z.string().optional().describe("NASM's listing, if it was asked for."),
  map: z.string().optional().describe("NASM's map, if it was asked for."),
});

export const imageInfoSchema = z.object({
  name: z.string(),
  version: z.string().describe("What the image answered to VER."),
  imageSha256: z.string(),
  bytes: z.int().describe("The size of its hard disk."),
  builtIn: z.boolean(),
  savedFrom: provenanceSchema.optional().describe("The run after which it was saved, if it was not imported."),
  freeMemoryBytes: z
    .int()
    .optional()
    .describe("The conventional memory that a .COM gets, with the image's CONFIG.SYS."),
  drivers: z.array(z.string()).optional().describe("The paths of its device drivers."),
  utilities: z.record(z.string(), z.array(z.string())).optional().describe("The names of its programs, by folder."),
});

export type Outcome = z.infer<typeof outcomeSchema>;
export type Step = z.infer<typeof stepSchema>;
export type TraceEntry = z.infer<typeof traceEntrySchema>;
export type Screen = z.infer<typeof screenSchema>;
export type Checkpoint = z.infer<typeof checkpointSchema>;
export type Caveat = z.infer<typeof caveatSchema>;
export type Provenance = z.infer<typeof provenanceSchema>;
export type Transcript = z.infer<typeof transcriptSchema>;
export type DiffResult = z.infer<typeof diffResultSchema>;
export type AssembleResult = z.infer<typeof assembleResultSchema>;
export type ImageInfo = z.infer<typeof imageInfoSchema>;
