import { colorLines } from "../report/color-text.js";
import { readLine, readOutput, showLine, showOutput } from "../report/output-text.js";
import { answerOf, type Answer } from "../contract/answer.js";
import { TABLE_NAMES } from "../contract/inspection.js";
import { sha256, sha256OfJson } from "../support/hash.js";
import { tableLines } from "../report/inspection-text.js";

/** The line between a recording's header and its output. */
export const RULE = "---";

/** The header's lines that belong to the answer, in the order in which they are written. */
const LINES = {
  outcome: /^outcome:/,
  exit: /^exit:/,
  file: /^file:/,
  screen: /^screen:/,
  row: /^ ?\d+\|/,
  checkpoint: /^checkpoint:/,
  inspect: /^inspect:/,
};

/** All that the digest covers and nothing else, so that two answers have one text exactly when they agree. */
export function formatAnswer(answer: Answer): string {
  const { outcome, steps, files, screen, checkpoints, inspect, outputBase64 } = answer;
  const lines = [`outcome: ${outcome}`];
  for (const { exitCode, termination } of steps) {
    lines.push(`exit: ${exitCode ?? "none"}${termination ? ` (${termination})` : ""}`);
  }
  lines.push(...fileLines(files));
  if (screen) {
    lines.push(`screen: ${screen.lines.length} rows, cursor at ${screen.cursor.row},${screen.cursor.column}`);
    lines.push(...screen.lines.flatMap((line, row) => (line ? `${String(row).padStart(2)}|${showLine(line)}` : [])));
  }
  return [
    ...lines,
    ...checkpointLines(checkpoints),
    ...inspectLines(inspect),
    RULE,
    showOutput(Buffer.from(outputBase64, "base64")),
  ].join("\n");
}

/** Of a header's lines, those that `formatAnswer` could have written, in its order and with its spacing. */
export function selectAnswerLines(header: string[]): string[] {
  const selected = Object.values(LINES).flatMap((kind) => header.filter((line) => kind.test(line)));
  return selected.map((line) => line.replace(/^(\w+):\s*/, "$1: "));
}

/**
 * The digest of the answer that a text shows. The text has only hashes of collected files, so their bytes are taken
 * from `known`, another answer to the same question, as are checkpoints and DOS's tables. Undefined where that has others.
 */
export function digestOfText(text: string, known: Answer): string | undefined {
  const lines = text.split("\n");
  const header = lines.slice(0, lines.indexOf(RULE));
  const select = (kind: RegExp): string[] => header.filter((line) => kind.test(line));
  const knownFiles = Object.entries(known.files).filter((file) => header.includes(fileLine(file)));
  if (knownFiles.length !== select(LINES.file).length) return undefined;
  if (select(LINES.inspect).join("\n") !== inspectLines(known.inspect).join("\n")) return undefined;
  if (select(LINES.checkpoint).join("\n") !== checkpointLines(known.checkpoints).join("\n")) return undefined;
  const answer = answerOf({
    ...known,
    outcome: select(LINES.outcome)[0]?.replace(LINES.outcome, "").trim() as Answer["outcome"],
    steps: select(LINES.exit).map(readExit),
    files: Object.fromEntries(knownFiles),
    screen: readScreen(select(LINES.screen)[0], select(LINES.row)),
    outputBase64: readOutput(lines.slice(header.length + 1).join("\n")).toString("base64"),
  });
  return sha256OfJson(answer);
}

/** The exit codes that an answer's text shows, in order. */
export function exitCodesOfText(text: string): number[] {
  const lines = text.split("\n");
  const exits = lines.slice(0, lines.indexOf(RULE)).filter((line) => LINES.exit.test(line));
  return exits.flatMap((line) => readExit(line).exitCode ?? []);
}

/** The names of the checkpoints that an answer's text shows to have a picture. */
export function picturesOfText(text: string): string[] {
  const [header = ""] = text.split(`\n${RULE}\n`, 1);
  return [...header.matchAll(/^checkpoint: "(.*)", .*, picture sha256 \w+$/gm)].map(([, name]) => readLine(name!));
}

function checkpointLines(checkpoints: Answer["checkpoints"] = []): string[] {
  return checkpoints.flatMap(({ name, screen: { lines, cursor }, colors, screenshot }) => {
    const picture = screenshot ? `, picture sha256 ${sha256(Buffer.from(screenshot.base64, "base64"))}` : "";
    const title = `"${showLine(name)}", ${lines.length} rows, cursor at ${cursor.row},${cursor.column}${picture}`;
    const rows = lines.flatMap((line, row) => (line ? `${String(row).padStart(2, "0")}|${showLine(line)}` : []));
    return [title, ...rows, ...colorLines(colors)].map((line) => `checkpoint: ${line}`);
  });
}

function inspectLines(inspect: Answer["inspect"] = {}): string[] {
  return TABLE_NAMES.flatMap((name) => {
    const table = inspect[name];
    if (!table) return [];
    const lines = tableLines(table);
    return (lines.length > 0 ? lines : ["no entries"]).map((line) => `inspect: ${name} ${showLine(line)}`);
  });
}

function fileLines(files: Answer["files"]): string[] {
  return Object.entries(files)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(fileLine);
}

function fileLine([path, { base64 }]: [string, { base64: string }]): string {
  const bytes = Buffer.from(base64, "base64");
  return `file: ${showLine(path)}, ${bytes.length} bytes, sha256 ${sha256(bytes)}`;
}

function readExit(line: string): Answer["steps"][number] {
  const [, code, termination = null] = /^exit: (?:(\d+)|none)(?: \((.+)\))?$/.exec(line) ?? [];
  return { exitCode: code ? Number(code) : null, termination: termination as Answer["steps"][number]["termination"] };
}

function readScreen(title: string | undefined, rows: string[]): Answer["screen"] {
  const match = /^screen: (\d{1,3}) rows, cursor at (\d+),(\d+)$/.exec(title ?? "");
  if (!match) return undefined;
  const lines = Array.from({ length: Number(match[1]) }, (_, row) => {
    const shown = rows.find((line) => Number.parseInt(line) === row)?.replace(LINES.row, "");
    return readLine(shown ?? "");
  });
  return { lines, cursor: { row: Number(match[2]), column: Number(match[3]) } };
}
