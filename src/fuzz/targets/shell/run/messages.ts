import { diffArrays } from "diff";
import { DATA_WORD } from "../tree.js";

/** One way in which two texts differ: in the words of a message, or in anything else. */
export type TextDifference = { kind: "message"; reference: string; candidate: string } | { kind: "output" };

interface Reading {
  /** The words that the shell has chosen. */
  own: string[];
  /** The numbers and names that it reports. */
  data: string[];
}

const OUTPUT = { kind: "output" } as const;
/** More lines than this are a listing, or help. */
const MAX_MESSAGE_LINES = 3;
const MAX_EDITS = 200;
/** A batch file's lines are echoed. */
const KEYWORD = /^(echo|set|if|for|in|do|not|exist|errorlevel|goto|call|rem|on|off)$/;

/**
 * Holds two texts against each other line by line. A message is known by the words that differ, whichever command prints
 * it, and whatever names and numbers it holds. Those are compared too.
 */
export function compareTexts(reference: string, candidate: string): TextDifference[] {
  if (reference === candidate) return [];
  const changes = diffArrays(reference.split("\n"), candidate.split("\n"), { maxEditLength: MAX_EDITS });
  if (!changes) return [OUTPUT];
  const hunks: [string[], string[]][] = [[[], []]];
  for (const { added, removed, value } of changes) {
    if (added || removed) hunks.at(-1)![added ? 1 : 0].push(...value);
    else hunks.push([[], []]);
  }
  return hunks.flatMap(([ours, theirs]) => compareHunk(ours, theirs));
}

function compareHunk(ours: string[], theirs: string[]): TextDifference[] {
  if (ours.length === theirs.length && new Set(ours).size <= 2 * MAX_MESSAGE_LINES)
    return ours.flatMap((line, index) => compareLines(line, theirs[index]!));
  const isMessages = (lines: string[]): boolean =>
    lines.length <= MAX_MESSAGE_LINES && lines.every((line) => line.trim() === "" || isMessage(read(line)));
  const [left, right] = [ours.join(" "), theirs.join(" ")];
  if (!isMessages(ours) || !isMessages(theirs) || left.trim() === right.trim()) return [OUTPUT];
  // A message that one side lacks may be all that shows of a fault in this command.
  return left.trim() === "" || right.trim() === "" ? [OUTPUT] : compareLines(left, right);
}

function compareLines(reference: string, candidate: string): TextDifference[] {
  const [ours, theirs] = [read(reference), read(candidate)];
  if (!isMessage(ours)) return [OUTPUT];
  const hasSameData = isAmong(ours.data, theirs.data) || isAmong(theirs.data, ours.data);
  const [left, right] = withoutSharedEnds(ours.own, theirs.own);
  if (left.length + right.length === 0 && !hasSameData) return [OUTPUT];
  const [said, instead] = left.length > 0 && right.length > 0 ? [left, right] : [ours.own, theirs.own];
  return [
    { kind: "message", reference: said.join(" "), candidate: instead.join(" ") },
    ...(hasSameData ? [] : [OUTPUT]),
  ];
}

function read(line: string): Reading {
  const reading: Reading = { own: [], data: [] };
  for (const [word] of line.matchAll(/[A-Za-z]+|\d+(?:,\d{3})*/g)) {
    const isOwn = word.length > 1 && /[a-z]/.test(word) && !DATA_WORD.test(word);
    reading[isOwn ? "own" : "data"].push(word.replaceAll(",", ""));
  }
  return reading;
}

function isMessage({ own }: Reading): boolean {
  return own.some((word) => !KEYWORD.test(word));
}

/** Whether all of `some` are in `all`, in that order. */
function isAmong(some: string[], all: string[]): boolean {
  let next = 0;
  return some.every((word) => (next = all.indexOf(word, next) + 1) > 0);
}

function withoutSharedEnds(a: string[], b: string[]): [string[], string[]] {
  const shortest = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shortest && a[start] === b[start]) start++;
  while (start + end < shortest && a.at(-1 - end) === b.at(-1 - end)) end++;
  return [a.slice(start, a.length - end), b.slice(start, b.length - end)];
}
