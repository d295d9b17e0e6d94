import type { InputItem } from "../../../contract/input.js";
import type { Request } from "../../../contract/request.js";
import { encodeCp437 } from "../../../support/text.js";
import { BIN, drivesOf, type Tree } from "./tree.js";

export interface ShellStep {
  /** They are typed. Most steps have one. */
  lines: string[];
  /** The texts of the batch files that they start, by name. They are put in C:\. */
  batches?: Record<string, string>;
}

export interface ShellCase {
  steps: ShellStep[];
  /** Answers to whatever the shell asks. */
  keys: InputItem[];
  hasFloppies?: boolean;
}

/** What a case runs in. */
export interface Place {
  /** The lines that make D: the current drive. */
  lead: string[];
  /** Without it, the PC has no such drive. */
  tree?: Tree;
  /** Whether STATE runs after the last step. */
  hasState: boolean;
}

/** Shows what the lines before it have left. */
export const STATE_LINE = `${BIN}STATE`;
/** The same, as a step that is compared whole. */
export const FIRST_STATE_LINE = `${STATE_LINE} FIRST`;

/** FreeCOM needs up to half of this, and each that it never ends costs all of it. */
const TIME_LIMIT_MS = { plain: 4000, floppy: 10_000 };

/** How long a case takes shows in the seconds of the time. */
export const CLOCK_MASKS = ["(?<=\\d:\\d\\d:)[ \\d]\\d", "(?<=\\d:\\d\\d:[ \\d]\\d[.,])\\d\\d"];

const WORD = /^[\s@,;=]*([A-Z]:(?=\s|$)|:|(?:[A-Z]:|[.\\])[\w\\.]*|\w+\\[\w\\.]*|\w*)/i;
const ALIASES: Record<string, string> = { CHDIR: "CD", MKDIR: "MD", RMDIR: "RD", RENAME: "REN", ERASE: "DEL" };
/** These look at no disk, unless a line says so. */
const DISKLESS = "ECHO SET PROMPT VER REM BREAK VERIFY PATH CLS DATE SHIFT GOTO PAUSE IF CALL batch label".split(" ");
const NAMES_DISK = /[<>|\\]|\bEXIST|\bD:/i;
const BATCH_PATH = /C:\\B\d+(\.BAT)?/gi;

/** Names what a line runs: a command, a program, "batch", "label" or "drive". */
export function commandOf(line: string): string {
  const word = WORD.exec(line.replace(/^\s*[<>]+\s*\S+/, ""))![1]!.toUpperCase();
  if (word.endsWith(":")) return word === ":" ? "label" : "drive";
  if (/^C:\\B\d/.test(word)) return "batch";
  const name = word.replace(/^.*[\\:]/, "").replace(/\..*/, "");
  return ALIASES[name] ?? name;
}

/** What runs another command, up to that command. */
export const WRAPPERS = [
  /^.*?\bDO\s+(?=\S)/i,
  /^\W*IF\s+(NOT\s+)*(EXIST\s+\S+|ERRORLEVEL\s+\S+|\S+==\S+)\s+(?=\S)/i,
  /^\S*COMMAND.*?\/C\s*(?=\S)/i,
  /^\W*(CALL|LH|LOADHIGH|HILOAD|BIN\\VIA)\s+(?=\S)/i,
  /^[\s@,;=]+(?=\S)/,
];

/** Gives the line, and the commands that it runs by way of a pipe, IF, FOR and the like. */
export function withInnerLines(line: string): string[] {
  const parts = line.split("|");
  const inner = parts.length > 1 ? parts : WRAPPERS.map((wrapper) => line.replace(wrapper, ""));
  return [line, ...inner.filter((part) => part !== line).flatMap(withInnerLines)];
}

export function batchLines(text: string): string[] {
  return text.split(/\r?\n/).filter((line) => line !== "");
}

/** Gives the lines that are typed, and those of the batch files. */
export function allLines({ lines, batches = {} }: ShellStep): string[] {
  return [...lines, ...Object.values(batches).flatMap(batchLines)];
}

/** Whether a step may depend on the current disk's files. Any other can run in C:\ too. */
export function needsTree(step: ShellStep): boolean {
  return allLines(step).some((whole) => {
    const line = whole.replace(BATCH_PATH, "");
    const inner = /\b(?:IF\s.*==\S*|ERRORLEVEL \d+|CALL)\s+(\S.*)/i.exec(line)?.[1];
    const isDiskless = (text: string): boolean => DISKLESS.includes(commandOf(text));
    return NAMES_DISK.test(line) || !isDiskless(whole) || (inner !== undefined && !isDiskless(inner));
  });
}

/** Whether an edit has made a line name the boot disk, whose files must neither show nor change. */
export function straysToBootDisk(before: string, after: string): boolean {
  const count = (line: string): number => line.match(/(?<!COMMAND )C:(?!\\(B\d|COMMAND))/gi)?.length ?? 0;
  return count(after) > count(before);
}

export function upTo(testCase: ShellCase, steps: number): ShellCase {
  return { ...testCase, steps: testCase.steps.slice(0, steps) };
}

export function timeLimitOf({ steps, hasFloppies }: ShellCase): number {
  const usesFloppy = hasFloppies === true || steps.flatMap(allLines).some((line) => /\b[AB]:|\bASK\b/i.test(line));
  return usesFloppy ? TIME_LIMIT_MS.floppy : TIME_LIMIT_MS.plain;
}

export function requestOf(testCase: ShellCase, { lead, tree, hasState }: Place): Request & { commands: string[] } {
  const { steps, keys, hasFloppies = false } = testCase;
  const batches = steps.flatMap((step) => Object.entries(step.batches ?? {}));
  return {
    commands: [...lead, ...steps.flatMap(({ lines }) => lines), ...(hasState ? [STATE_LINE] : [])],
    ...(batches.length > 0 && { files: Object.fromEntries(batches.map(([name, text]) => [name, contentOf(text)])) }),
    ...(keys.length > 0 && { input: keys }),
    ...(tree && { drives: drivesOf(tree, hasFloppies) }),
  };
}

/** A request's text gets CRLF at each line feed, so any other line ends go as bytes. */
function contentOf(text: string): string | { base64: string } {
  if (!/(?<!\r)\n|\r(?!\n)/.test(text)) return text.replaceAll("\r\n", "\n");
  return { base64: Buffer.from(encodeCp437(text, "A batch file")).toString("base64") };
}
