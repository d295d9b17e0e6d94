import * as z from "zod";
import { assemblyShape } from "./assembly.js";
import type { DosFile } from "./block.js";
import { contentSchema, type Content } from "./content.js";
import type { InputAction } from "./input.js";
import { KEY_LIST, type REQUEST_KEYS, type RequestKeyName } from "./keys/index.js";

export type { Content } from "./content.js";

type RequestShape = { [Name in RequestKeyName]: z.ZodOptional<(typeof REQUEST_KEYS)[Name]["schema"]> };

/** Each key's schema. Limits, and rules that involve several keys, are checked by `parseRequest`. */
export const requestShape = Object.fromEntries(
  KEY_LIST.map(([name, { schema, description }]) => [name, schema.optional().describe(description)]),
) as RequestShape;

export const requestSchema = z
  .strictObject(requestShape)
  .describe("Commands, a program or source, or commands and then one of those.");

export const diffRequestSchema = requestSchema.omit({ image: true }).extend({
  images: z.array(z.string().min(1)).min(2).max(16).describe("Two or more images to put the question to."),
});

export const assembleRequestSchema = z.strictObject({
  source: contentSchema.describe("NASM source."),
  includes: requestShape.includes,
  kit: requestShape.kit,
  encoding: requestShape.encoding,
  ...assemblyShape,
});

export type Request = z.infer<typeof requestSchema>;
export type DiffRequest = z.infer<typeof diffRequestSchema>;
export type AssembleRequest = z.infer<typeof assembleRequestSchema>;

type FileKey = "files" | "bootFiles";

/** A request none of whose files is still a `{ source }`. */
export type AssembledRequest = Omit<Request, FileKey> & Partial<Record<FileKey, Record<string, Content>>>;

/** The keys that become the disk and the machine's starting state. */
type SetupKey =
  "image" | "files" | "bootFiles" | "configSys" | "addConfigSys" | "clock" | "program" | "source" | "includes";

/** What a booted DOS is to do: a checked request without the keys of the setup. Any other key arrives as given. */
export interface CheckedRequest extends Omit<Request, SetupKey | "input" | "bootInput"> {
  input: InputAction[];
  bootInput: InputAction[];
  /** For `source`, the engine fills this in once that is assembled. */
  program?: DosFile;
  /** What a shell is given: `commands`, then the line that starts the program with `args`. */
  lines: string[];
  /** In upper case, with backslashes. */
  collect: string[];
  timeLimitMs: number;
}
