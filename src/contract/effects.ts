import * as z from "zod";
import { callRecordSchema } from "./call.js";

export const EFFECT_LIMITS = {
  /** The most entries of each list. The rest are compared by `restSha256`. */
  entries: 4096,
  /** The content of a file is given up to this size, and while all of it together is within `contentBytes`. */
  fileBytes: 64 * 1024,
  contentBytes: 1024 * 1024,
} as const;

/** The name of the disk that DOS booted from, whichever letter it has. */
export const BOOT_DISK = "boot disk";

const callSchema = callRecordSchema.extend({
  step: z.int(),
  isShells: z.boolean().describe("Whether no program was running."),
  file: z.string().optional().describe("The name of the file that its handle stands for."),
});

const causeSchema = z.object({
  call: callSchema.optional().describe("The DOS call in which it happened, if in any."),
  after: callSchema
    .optional()
    .describe("An earlier call: for a disk the last that wrote, which DOS may have buffered."),
});

const rangeSchema = z.object({ start: z.int(), end: z.int() });

const place = {
  disk: z
    .string()
    .describe('"boot disk", "A:", "inserted disk 1" or "D:, partition 2". A floppy keeps its first name.'),
  path: z.string().describe("From the root, as it is spelled on the disk. The label has none."),
};

const fileChangeSchema = z.object({
  ...place,
  type: z.enum(["file", "folder", "label", "device"]).describe("A device, PRN or COM1, has the bytes sent to it."),
  change: z.enum(["made", "changed", "removed"]),
  attributes: z.int().optional(),
  size: z.int().optional(),
  sha256: z.string().optional().describe("Of the content."),
  unspecified: z
    .object({ ranges: z.array(rangeSchema), sha256: z.string().describe("Of the content with zeros there.") })
    .optional()
    .describe("The bytes that a write past the end skipped, or that came from memory which nothing had set."),
  base64: z.string().optional().describe("The content, if it is small."),
  source: z
    .object({ ...place, addedSha256: z.string().optional() })
    .optional()
    .describe("An earlier file whose whole content it has, with the hash of anything that follows."),
  isTemporary: z.literal(true).optional().describe("DOS chose the name, with AH=5Ah."),
  cause: causeSchema.optional(),
});

const { disk } = place;
const cause = causeSchema.optional();

export const damageSchema = z.union([
  z.object({
    kind: z.enum(["broken-chain", "chain-size", "shared-cluster", "duplicate-name", "dot-entries", "file-time"]),
    ...place,
    detail: z.string(),
    cause,
  }),
  z.object({
    kind: z.enum(["fat-copies", "lost-clusters", "fat-header", "boot-sector", "outside-volumes"]),
    disk,
    detail: z.string(),
    cause,
  }),
  z.object({ kind: z.enum(["memory-chain", "memory-leak"]), detail: z.string(), cause }),
  z.object({ kind: z.literal("vector"), vector: z.int(), detail: z.string(), cause }),
]);

export const effectsSchema = z.object({
  files: z.array(fileChangeSchema).describe("What the steps made, changed or removed on any disk."),
  openFiles: z.array(z.string()).describe("The names of files that are still open for writing, and so not final."),
  screen: z
    .object({
      only: z.array(z.string()).describe("Rows that were shown, and are no line of output."),
      missing: z.array(z.string()).describe("Lines of output that were never shown, or were erased."),
    })
    .optional()
    .describe("A host program has none."),
  prompts: z
    .object({
      first: z.string().describe("The one that the boot ended with."),
      afterSteps: z.array(z.string()).describe("One for each of the commands, and for a batch file, that ended."),
    })
    .optional()
    .describe("What the shell printed before it read a line. A run with no shell has none."),
  damage: z.array(damageSchema).describe("What was sound before the steps, and is not after them."),
  restSha256: z.string().optional().describe("Of the entries that were left out of a list that is too long."),
});

export type EffectCall = z.infer<typeof callSchema>;
export type Range = z.infer<typeof rangeSchema>;
export type EffectCause = z.infer<typeof causeSchema>;
export type FileChange = z.infer<typeof fileChangeSchema>;
export type Damage = z.infer<typeof damageSchema>;
export type Effects = z.infer<typeof effectsSchema>;

/** One way in which a candidate's effects are not the reference's. */
export type EffectDifference =
  /** Only a diff of two images, where neither is judged, lists the damage of the first. */
  | { kind: "damage"; damage: Damage; isReferences?: true }
  /** A side that is absent left the file as it was. */
  | {
      kind: "file-effect";
      aspect: "presence" | "content" | "attributes";
      reference?: FileChange;
      candidate?: FileChange;
    }
  /** The rows of `screen.only`, or of `screen.missing`, that each side has alone. */
  | { kind: "screen-only" | "not-shown"; reference: string[]; candidate: string[] }
  /** What each side's shell printed when the step was over. */
  | { kind: "prompt"; step: number; reference: string; candidate: string }
  | { kind: "unlisted-effects" };

/** The same for the same damage on any DOS. Which of two files is said to share a cluster depends on their order. */
export function damageKey(damage: Damage): string {
  const path = "path" in damage && damage.kind !== "shared-cluster" && damage.path;
  return JSON.stringify([damage.kind, "disk" in damage && damage.disk, path, "vector" in damage && damage.vector]);
}

export function fileKey({ disk, path }: Pick<FileChange, "disk" | "path">): string {
  return `${disk}\\${path}`;
}

/** The key that a file has among a transcript's `files`. */
export function collectedName(file: Pick<FileChange, "disk" | "path">): string {
  return file.disk === BOOT_DISK ? file.path : fileKey(file);
}

/** The last part of a DOS path. */
export function baseName(path: string): string {
  return path.replace(/^.*[\\/:]/s, "");
}
