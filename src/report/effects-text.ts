import { BOOT_DISK, type Damage, type EffectCall, type EffectCause, type FileChange } from "../contract/effects.js";
import { EFFECT_LIMITS, type EffectDifference } from "../contract/effects.js";
import { hex } from "../support/hex.js";
import { diffFile } from "./byte-diff.js";
import { describeCall } from "./call-text.js";
import { callTitle } from "./trace-line.js";
import { showLine } from "./output-text.js";

const ATTRIBUTES = ["read-only", "hidden", "system", "label", "directory", "archive"];
const SHOWN_HASH_DIGITS = 12;

/** What a sound system has in place of each kind of damage. */
const SOUND: Record<Damage["kind"], string> = {
  "broken-chain": "whole chains of clusters",
  "chain-size": "chains that fit their files' sizes",
  "shared-cluster": "no cluster in two files",
  "duplicate-name": "no name twice in a folder",
  "dot-entries": 'a right "." and ".." in each folder',
  "file-time": "files that keep the time they are given",
  "fat-copies": "equal copies of the FAT",
  "lost-clusters": "no lost clusters",
  "fat-header": "the FAT's first two entries left alone",
  "boot-sector": "the boot sector left alone",
  "outside-volumes": "no write outside the volumes",
  "memory-chain": "a whole memory chain",
  "memory-leak": "the memory of a program freed when it ends",
  vector: "the vectors left alone",
};

/** One section of a patch. */
export function effectLines(difference: EffectDifference): string[] {
  switch (difference.kind) {
    case "damage": {
      const { damage, isReferences } = difference;
      const lines = [describeDamage(damage), ...causeLines(damage.cause)];
      return ["@@ damage @@", ...lines.map((line) => `${isReferences ? "-" : "+"}${line}`)];
    }
    case "file-effect":
      return [...fileLines(difference), ...causeLines(difference.candidate?.cause).map((line) => `+${line}`)];
    case "screen-only":
    case "not-shown":
      return [
        difference.kind === "screen-only"
          ? "@@ text that went only to the screen @@"
          : "@@ output that was never shown, or was erased @@",
        ...difference.reference.map((row) => `-${showLine(row)}`),
        ...difference.candidate.map((row) => `+${showLine(row)}`),
      ];
    case "prompt":
      return [
        `@@ the prompt after step ${difference.step + 1} @@`,
        ...difference.reference.split("\n").map((row) => `-${showLine(row)}`),
        ...difference.candidate.split("\n").map((row) => `+${showLine(row)}`),
      ];
    case "unlisted-effects":
      return ["@@ effects @@", `\\ They differ after the first ${EFFECT_LIMITS.entries} files or rows`];
  }
}

/** What a case needs of the candidate, in the manner of `describeCause`. */
export function describeEffectCause(difference: EffectDifference): string {
  switch (difference.kind) {
    case "damage":
      return `${SOUND[difference.damage.kind]}${blamed(difference.damage.cause)}`;
    case "file-effect": {
      const { aspect, reference, candidate } = difference;
      const file = (reference ?? candidate)!;
      if (file.type === "device") return `the same bytes sent to ${file.path}`;
      if (!reference) return `other files left alone${blamed(candidate?.cause)}`;
      return { presence: "the same files", content: "the same bytes in files", attributes: "the same attributes" }[
        aspect
      ];
    }
    case "screen-only":
      return "the same text on the screen";
    case "not-shown":
      return difference.candidate.length > 0 ? "output that is really shown" : "the screen to be erased";
    case "prompt":
      return "the same prompt";
    case "unlisted-effects":
      return "the same files";
  }
}

export function describeDamage(damage: Damage): string {
  const detail = showLine(damage.detail);
  const disk = "disk" in damage && damage.disk.replace(BOOT_DISK, "the boot disk");
  switch (damage.kind) {
    case "fat-copies":
      return `The copies of the FAT of ${disk} differ, at ${detail}.`;
    case "lost-clusters":
      return `No file has ${detail} of ${disk}, which the FAT marks as in use or bad.`;
    case "fat-header":
      return `The first two entries of the FAT of ${disk} changed, ${detail}.`;
    case "boot-sector":
      return `The boot sector of ${disk} ${detail}.`;
    case "outside-volumes":
      return `In ${detail} of ${disk}, which is outside its volumes, bytes changed.`;
    case "memory-chain":
      return `The memory chain is broken. ${detail}`;
    case "memory-leak":
      return `A program has ended, and its memory is not free. ${detail}`;
    case "vector":
      return `Vector ${hex(damage.vector, 2)}h changed ${detail}, and the program did not set it.`;
    default:
      return `${placeOf(damage)} ${detail}.`;
  }
}

function fileLines({ aspect, reference, candidate }: EffectDifference & { kind: "file-effect" }): Iterable<string> {
  const file = (reference ?? candidate)!;
  const title = `${file.type === "label" ? "volume" : file.type} ${file.type === "device" ? file.path : placeOf(file)}`;
  const [a, b] = [reference, candidate].map((side) =>
    side?.base64 === undefined ? undefined : Buffer.from(side.base64, "base64"),
  );
  if (aspect === "content" && a && b && !a.equals(b)) return diffFile(title, a, b);
  const show = (side: FileChange | undefined): string =>
    !side && file.type === "device" ? "was sent nothing" : describeChange(side, aspect === "content");
  return [`@@ ${title} @@`, `-${show(reference)}`, `+${show(candidate)}`];
}

function describeChange(file: FileChange | undefined, withHash: boolean): string {
  if (!file) return "left as it was";
  const { type, change, size, attributes = 0, sha256 } = file;
  const names = ATTRIBUTES.filter((_, bit) => attributes & (1 << bit)).join(", ");
  return [
    type === "device" ? `was sent ${size} bytes` : change,
    type === "file" && size !== undefined && `${size} bytes`,
    file.attributes !== undefined && `attributes ${hex(attributes, 2)}h${names && ` (${names})`}`,
    withHash && `sha256 ${sha256?.slice(0, SHOWN_HASH_DIGITS)}`,
  ]
    .filter(Boolean)
    .join(", ");
}

function placeOf({ disk, path }: Pick<FileChange, "disk" | "path">): string {
  if (path === "") return `label of ${disk.replace(BOOT_DISK, "the boot disk")}`;
  const shown = `\\${showLine(path)}`;
  return disk === BOOT_DISK ? shown : disk.endsWith(":") ? disk + shown : `${shown} on ${disk}`;
}

function causeLines({ call, after }: EffectCause = {}): string[] {
  if (!call) return after ? [`  after ${showCall(after)}`] : [];
  return [`  in ${showCall(call)}`, ...(after ? [`  which may have flushed ${showCall(after)}`] : [])];
}

function showCall(call: EffectCall): string {
  const { args, result } = describeCall(call);
  const owner = call.isShells ? "the shell's " : "";
  const file = call.file ? ` on ${showLine(call.file)}` : "";
  return `${owner}${titleOf(call)}(${args})${call.after ? ` = ${result}` : ""}${file}, in step ${call.step + 1}`;
}

function blamed({ call, after }: EffectCause = {}): string {
  const last = call ?? after;
  return last ? ` after ${titleOf(last)}` : "";
}

function titleOf(call: EffectCall): string {
  return callTitle({ ...describeCall(call), step: call.step, interrupt: call.interrupt });
}
