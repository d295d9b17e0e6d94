/** NAME.<reference>.accepted: a candidate's own answer to one case, which a person has accepted with a reason. */
import { existsSync } from "node:fs";
import { refusal } from "../contract/errors.js";
import type { Pair } from "../calls/compare.js";
import type { DetailedAnswer } from "../compare/differences.js";
import { compareEffects } from "../compare/effects.js";
import { baseName, fileKey, type EffectDifference, type FileChange } from "../contract/effects.js";
import type { Transcript } from "../contract/transcript.js";
import { readLine, showLine } from "../report/output-text.js";
import { hex } from "../support/hex.js";
import { formatAnswer } from "./answer-text.js";
import { readText } from "./layout.js";

const FORMAT = "1";
/** The first lines of the file, in this order. All that follows is the answer. */
const KEYS = ["format", "why", "requestSha256", "referenceDigest"] as const;

export interface Acceptance {
  why: string;
  /** These two are of the case and of the reference's answer, as they were when it was accepted. */
  requestSha256: string;
  referenceDigest: string;
  /** The candidate's, as `pinAnswer` gives it. */
  answer: string;
}

export function acceptanceOf(why: string, reference: Transcript, answers: Pair<DetailedAnswer>): Acceptance {
  const { requestSha256 } = reference.provenance;
  return { why, requestSha256, referenceDigest: reference.digest, answer: pinAnswer(answers) };
}

export function formatAcceptance({ answer, ...header }: Acceptance): string {
  const values = { format: FORMAT, ...header };
  return [...KEYS.map((key) => `${key}: ${showLine(values[key])}`), answer].join("\n");
}

/** The acceptance at a path, with LF or CRLF, or undefined if there is none. */
export function readAcceptance(path: string): Acceptance | undefined {
  if (!existsSync(path)) return undefined;
  const lines = readText(path).split(/\r?\n/);
  const valueOf = (key: (typeof KEYS)[number]): string => {
    const index = KEYS.indexOf(key);
    const value = lines[index]?.startsWith(`${key}:`) && lines[index].slice(key.length + 1).trim();
    if (!value) throw refusal(`Its line ${index + 1} must be "${key}:" and a value.`);
    return readLine(value);
  };
  const format = valueOf("format");
  if (format !== FORMAT)
    throw refusal(`It has format ${format}, not ${FORMAT}. A higher one needs a newer dos-oracle.`);
  return {
    why: valueOf("why"),
    requestSha256: valueOf("requestSha256"),
    referenceDigest: valueOf("referenceDigest"),
    answer: lines.slice(KEYS.length).join("\n"),
  };
}

/**
 * The candidate's answer as a recording would show it, after each effect in which it differs from the reference. The text
 * has nothing that a check does not compare, such as cluster numbers, so it outlasts a build that changes only those.
 */
function pinAnswer([reference, candidate]: Pair<DetailedAnswer>): string {
  const effects = compareEffects(reference, candidate).flatMap((each) => effectLines(each, candidate));
  return [...effects.map(showLine).sort(), formatAnswer(candidate)].join("\n");
}

function effectLines(difference: EffectDifference, { effects }: DetailedAnswer): string[] {
  switch (difference.kind) {
    case "damage": {
      const { damage } = difference;
      const place = "path" in damage ? fileKey(damage) : "disk" in damage && damage.disk;
      const vector = "vector" in damage && `${hex(damage.vector, 2)}h`;
      return [`damage: ${[damage.kind, place, vector].filter(Boolean).join(", ")}`];
    }
    case "file-effect": {
      const { reference, candidate } = difference;
      return [`effect: ${nameOf((reference ?? candidate)!)}: ${stateOf(candidate)} (reference: ${stateOf(reference)})`];
    }
    case "screen-only":
    case "not-shown":
      return [
        ...difference.candidate.map((row) => `${difference.kind}: candidate |${row}`),
        ...difference.reference.map((row) => `${difference.kind}: reference |${row}`),
      ];
    case "prompt":
      return [`prompt: step ${difference.step + 1} |${difference.candidate} (reference: |${difference.reference})`];
    case "unlisted-effects":
      return [`unlisted-effects: ${effects?.restSha256 ?? "none"}`];
  }
}

/** DOS takes a temporary file's name from the clock. */
function nameOf(file: FileChange): string {
  return file.isTemporary ? `${fileKey(file).slice(0, -baseName(file.path).length)}(temporary)` : fileKey(file);
}

function stateOf(file: FileChange | undefined): string {
  if (!file) return "left as it was";
  const { type, change, attributes, sha256, unspecified, base64 } = file;
  // The size on the disk counts the text that masks cover too.
  const size = base64 === undefined ? file.size : Buffer.byteLength(base64, "base64");
  if (change === "removed") return change;
  return [
    type,
    size !== undefined && `${size} bytes`,
    attributes !== undefined && `attributes ${hex(attributes, 2)}h`,
    sha256 && `sha256 ${unspecified?.sha256 ?? sha256}`,
  ]
    .filter(Boolean)
    .join(", ");
}
