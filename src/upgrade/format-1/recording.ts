/** Only header lines that are no part of the answer are edited, so `check` still finds any edit of the answer. */
import { CTRL_Z } from "../../support/text-file.js";
import { guessText } from "./text.js";

/** In format 2, this goes before a format-1 hash that no case was found to have. It then matches no request. */
const UNMATCHED = "format-1:";
/** Release 0.1.0 named a build of the machine, and all its builds are version 1. */
const BUILD = /, build [0-9a-f]{12}(,|$)/;

export interface OldRecording {
  file: string;
  header: string;
  body: string;
  /** False if an earlier upgrade has left its hash unmatched. */
  isFormat1: boolean;
  hash: string;
  /** Release 0.1.0 had kit 1 alone, and did not name it. */
  kit: string;
}

/** Undefined for a recording that has no format-1 hash. */
export function readOldRecording(file: string, saved: Buffer): OldRecording | undefined {
  const text = guessText(saved).split(CTRL_Z, 1)[0]!;
  const header = text.split(/^---[ \t]*$/m, 1)[0]!;
  const [isFormat1, hash = ""] = [valueOf(header, "format") === "1", valueOf(header, "requestSha256")];
  if (!isFormat1 && !hash.startsWith(UNMATCHED)) return undefined;
  const kit = valueOf(header, "kit") ?? "1";
  return { file, header, body: text.slice(header.length), isFormat1, hash: hash.replace(UNMATCHED, ""), kit };
}

/** The recording in format 2. `found` is what its case has today, if that case is the one that was recorded. */
export function toFormat2({ header, body, hash }: OldRecording, found?: { hash: string; kit?: string }): string {
  const machine = valueOf(header, "machine") ?? "";
  const lineEnd = header.includes("\r\n") ? "\r\n" : "\n";
  const kit = found?.kit && !valueOf(header, "kit") ? `kit: ${found.kit}${lineEnd}` : "";
  const edited = header
    .replace(lineOf("format"), "format: 2")
    .replace(lineOf("requestSha256"), () => `${kit}requestSha256: ${found?.hash ?? UNMATCHED + hash}`);
  const isUnversioned = BUILD.test(machine) && !machine.includes("behaviour");
  return (isUnversioned ? edited.replace(lineOf("machine"), () => `machine: ${machine}, behaviour 1`) : edited) + body;
}

function lineOf(key: string): RegExp {
  return new RegExp(`^${key}:(.*)`, "m");
}

function valueOf(header: string, key: string): string | undefined {
  return lineOf(key).exec(header)?.[1]?.trim();
}
