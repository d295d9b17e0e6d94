import { diffArrays } from "diff";
import { DATA_WORD } from "../tree.js";

/** One way in which two texts differ: in the words of a message, or in anything else. */
export type TextDifference =
  /** `reference` and `candidate` are the words that differ, and `lines` the two messages whole. */
  { kind: "message"; reference: string; candidate: string; lines: [string, string] } | { kind: "output"; form: string };

interface Reading {
  /** The words that the shell has chosen. */
  own: string[];
  /** The numbers and names that it reports. */
  data: string[];
}

/** More lines than this are a listing, or help. */
const MAX_MESSAGE_LINES = 3;
const MAX_EDITS = 200;
/** A batch file's lines are echoed. */
const KEYWORD = /^(echo|set|if|for|in|do|not|exist|errorlevel|goto|call|rem|on|off)$/;
const WORD = /[A-Za-z]+|\d+(?:,\d{3})*/g;

/**
 * Holds two texts against each other line by line. A message is known by the words that differ, whichever command prints
 * it, and whatever names and numbers it holds. Those are compared too. The blank lines around it are part of it.
 */
export function compareTexts(reference: string, candidate: string): TextDifference[] {
  if (reference === candidate) return [];
  const linesOf = (text: string): string[] => text.split("\n").filter((line) => line.trim() !== "");
  const changes = diffArrays(linesOf(reference), linesOf(candidate), { maxEditLength: MAX_EDITS }) ?? [];
  const hunks: [string[], string[]][] = [[[], []]];
  for (const { added, removed, value } of changes) {
    if (added || removed) hunks.at(-1)![added ? 1 : 0].push(...value);
    else hunks.push([[], []]);
  }
  const differences = hunks.flatMap(([ours, theirs]) => compareHunk(ours, theirs));
  return differences.length > 0 ? differences : [otherOutput(reference, candidate)];
}

/** Says how two texts differ, whatever their names and numbers are. If only those do, it says in what kind of text. */
export function formOf(reference: string, candidate: string): string {
  const [ours = [], theirs = []] = [reference, candidate].map((text) => {
    const plain = text.replace(WORD, (word) => (isOwn(word) ? word : "0")).replace(/ +/g, " ");
    return plain.replace(/0( ?0)+/g, "0").match(/[A-Za-z]+|./gs) ?? [];
  });
  const parts = withoutSharedEnds(ours, theirs);
  return JSON.stringify(parts.flat().length > 0 ? parts : ours);
}

function otherOutput(reference: string, candidate: string): TextDifference {
  return { kind: "output", form: formOf(reference, candidate) };
}

function compareHunk(ours: string[], theirs: string[]): TextDifference[] {
  if (ours.length === theirs.length) {
    const isListing = new Set(ours).size > 2 * MAX_MESSAGE_LINES;
    return ours.flatMap((line, index) => (isListing ? otherOutput : compareLines)(line, theirs[index]!));
  }
  // A message that one side lacks may be all that shows of a fault in this command.
  const isMessage = (lines: string[]): boolean =>
    lines.length > 0 && lines.length <= MAX_MESSAGE_LINES && lines.every((line) => hasWording(read(line)));
  if (isMessage(ours) && isMessage(theirs)) return compareLines(ours.join(" "), theirs.join(" "));
  return [otherOutput(ours.join("\n"), theirs.join("\n"))];
}

function compareLines(reference: string, candidate: string): TextDifference[] {
  const [ours, theirs] = [read(reference), read(candidate)];
  const other = otherOutput(reference, candidate);
  // Some shells say everything in capitals.
  const isWorded = hasWording(ours)
    ? theirs.own.length > 0 || theirs.data.some((word) => /[A-Z]{2}/.test(word) && !DATA_WORD.test(word))
    : ours.own.length > 0 && hasWording(theirs) && ours.data.join() === theirs.data.join();
  if (!isWorded) return [other];
  const [left, right] = withoutSharedEnds(ours.own, theirs.own);
  const hasSameWords = left.length + right.length === 0;
  const [a = [], b = []] = [ours, theirs].map(({ data }) =>
    data.map((word) => (hasSameWords ? word : word.toUpperCase())),
  );
  const hasSameData = isAmong(a, b) || isAmong(b, a);
  if (hasSameWords && !hasSameData) return [other];
  const [said, instead] = left.length > 0 && right.length > 0 ? [left, right] : [ours.own, theirs.own];
  const lines: [string, string] = [reference.trim(), candidate.trim()];
  return [
    { kind: "message", reference: said.join(" "), candidate: instead.join(" "), lines },
    ...(hasSameData ? [] : [other]),
  ];
}

function isOwn(word: string): boolean {
  return word.length > 1 && /[a-z]/.test(word) && !DATA_WORD.test(word);
}

function read(line: string): Reading {
  const reading: Reading = { own: [], data: [] };
  for (const [word] of line.replace(/\(s\)/gi, "").matchAll(WORD))
    reading[isOwn(word) ? "own" : "data"].push(word.replaceAll(",", ""));
  return reading;
}

function hasWording({ own }: Reading): boolean {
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
