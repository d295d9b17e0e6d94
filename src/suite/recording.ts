import { existsSync } from "node:fs";
import { refusal } from "../contract/errors.js";
import { readLine, readOutput, showLine } from "../report/output-text.js";
import type { Caveat, Provenance, Transcript } from "../contract/transcript.js";
import { decodeOutput } from "../support/text.js";
import { formatAnswer, RULE, selectAnswerLines } from "./answer-text.js";
import { readText } from "./layout.js";

/** Every earlier format has the same lines, but means another thing by some. */
export const RECORDING_FORMAT = 2;
/** In the order in which they are written. */
const PROVENANCE_KEYS = ["image", "imageSha256", "machine", "assembler", "kit", "requestSha256"] as const;
const OPTIONAL_KEYS: string[] = ["assembler", "kit"];

export interface Recording {
  /** One of an earlier format can be read, but must be upgraded before it is checked. */
  format: number;
  provenance: Provenance;
  digest: string;
  /** Those of the run that was recorded. They are no part of the answer. */
  caveats: Caveat[];
  /** The text from the `outcome` line on: all that a reader takes for the answer. */
  answer: string;
  outcome: string;
  /** As a transcript gives them. */
  output: string;
  outputBase64: string;
}

export function formatRecording(transcript: Transcript): string {
  const header = [
    ["format", RECORDING_FORMAT],
    ...PROVENANCE_KEYS.map((key) => [key, transcript.provenance[key]]),
    ["digest", transcript.digest],
    ...caveatsOfAnswer(transcript).map(({ code, message }) => ["caveat", showLine(`${code}: ${message}`)]),
  ];
  const lines = header.map(([key, value]) => (value === undefined ? "" : `${key}: ${value}\n`));
  return lines.join("") + formatAnswer(transcript);
}

/** Takes LF or CRLF, keys in any order, keys that it does not know, and blanks that end a header line. */
export function parseRecording(file: string): Recording {
  const lines = file.replace(/^\uFEFF/, "").split(/\r?\n/);
  const rule = lines.findIndex((line) => line.trimEnd() === RULE);
  const header = lines.slice(0, rule < 0 ? undefined : rule).map((line) => line.trimEnd());
  const format = valueOf(header, "format");
  if (Number(format) > RECORDING_FORMAT) throw refusal(`It has format ${format}, which needs a newer dos-oracle.`);
  if (!/^[1-9]$/.test(format)) throw refusal(`Its format is "${format}", not ${RECORDING_FORMAT}.`);
  if (rule < 0) throw refusal(`It has no line "${RULE}" after its header.`);
  const stray = header.findIndex((line) => !/^$|^[^\s:]+:|^ ?\d+\|/.test(line));
  if (stray >= 0) throw refusal(`Line ${stray + 1} of its header is not of the form "key: value".`);

  const present = PROVENANCE_KEYS.filter((key) => !OPTIONAL_KEYS.includes(key) || linesOf(header, key).length > 0);
  const shown = lines.slice(rule + 1).join("\n");
  const bytes = readOutput(shown);
  return {
    format: Number(format),
    provenance: Object.fromEntries(present.map((key) => [key, valueOf(header, key)])) as Provenance,
    digest: valueOf(header, "digest"),
    caveats: linesOf(header, "caveat").map(readCaveat),
    answer: [...selectAnswerLines(header), RULE, shown].join("\n"),
    outcome: valueOf(header, "outcome"),
    output: decodeOutput(bytes),
    outputBase64: bytes.toString("base64"),
  };
}

/** The recording at a path, or undefined if there is none. */
export function readRecording(path: string): Recording | undefined {
  return existsSync(path) ? parseRecording(readText(path)) : undefined;
}

/** A check traces a run for its own ends, and a trace is no part of the answer. */
export function caveatsOfAnswer({ caveats }: Transcript): Caveat[] {
  return caveats.filter(({ code }) => code !== "trace-limit");
}

function readCaveat(line: string): Caveat {
  const [, code = "", ...rest] = line.split(":");
  return { code: code.trim(), message: readLine(rest.join(":").trim()) };
}

function valueOf(header: string[], key: string): string {
  const [line, second] = linesOf(header, key);
  if (second !== undefined) throw refusal(`Its header has "${key}" twice.`);
  const value = line?.slice(key.length + 1).trim();
  if (!value) throw refusal(`Its header has no "${key}".`);
  return value;
}

function linesOf(header: string[], key: string): string[] {
  return header.filter((line) => line.startsWith(`${key}:`));
}
