import { LIMITS } from "../../../../contract/limits.js";
import { batchLines, straysToBootDisk, WRAPPERS, type ShellCase, type ShellStep } from "../case.js";

const PARTS = [/\s*\|[^|]*/g, /\s*(>>?|<)\s*[^\s<>|]*/g, /\s*\/[\w?:-]*/g, /\s*\+\s*[^\s+]*/g, /\s+[^\s()]+/g, /\$./g];

/** Gives cases that are simpler in one respect, the boldest first. */
export function* simplerCases(testCase: ShellCase): Iterable<ShellCase> {
  const { steps, keys, hasFloppies } = testCase;
  if (keys.length > 0) yield { ...testCase, keys: [] };
  if (hasFloppies) yield { steps, keys };
  for (const simpler of [shorterSteps, plainerSteps]) {
    for (const [index, step] of [...steps.entries()].reverse()) {
      for (const other of simpler(step)) yield { ...testCase, steps: steps.with(index, other) };
    }
  }
  if (keys.length > 1) yield { ...testCase, keys: keys.slice(0, keys.length >> 1) };
  if (keys.length > 1) yield { ...testCase, keys: keys.slice(1) };
}

function* shorterSteps(step: ShellStep): Iterable<ShellStep> {
  const { lines, batches = {} } = step;
  if (lines.length > 1) yield* lines.map((_, index) => ({ ...step, lines: lines.toSpliced(index, 1) }));
  for (const [name, text] of Object.entries(batches)) {
    const { [name]: _, ...others } = batches;
    const inner = batchLines(text);
    yield Object.keys(others).length > 0 ? { lines, batches: others } : { lines };
    if (inner.length <= 2 && inner.every(canBeTyped)) yield* inner.map((line) => ({ lines: [line] }));
    const half = inner.length >> 1;
    const halves = half > 1 ? [inner.slice(0, half), inner.slice(half)] : [];
    const [end] = /(\r?\n)?$/.exec(text)!;
    if (inner.length > 0 && !text.endsWith("\r\n")) yield withBatch(step, name, inner, "\r\n");
    for (const kept of [...halves, ...inner.map((_, index) => inner.toSpliced(index, 1))]) {
      if (kept.length > 0) yield withBatch(step, name, kept, end);
    }
  }
}

function* plainerSteps(step: ShellStep): Iterable<ShellStep> {
  for (const [index, line] of step.lines.entries()) {
    for (const other of plainerLines(line)) yield { ...step, lines: step.lines.with(index, other) };
  }
  for (const [name, text] of Object.entries(step.batches ?? {})) {
    const [lines, [end]] = [batchLines(text), /(\r?\n)?$/.exec(text)!];
    for (const [index, line] of lines.entries()) {
      for (const other of plainerLines(line)) yield withBatch(step, name, lines.with(index, other), end);
    }
  }
}

function plainerLines(line: string): string[] {
  const without = (part: RegExp): string[] =>
    [...line.matchAll(part)].map(({ index, 0: text }) => line.slice(0, index) + line.slice(index + text.length));
  const others = [
    ...WRAPPERS.map((wrapper) => line.replace(wrapper, "")),
    ...PARTS.flatMap(without),
    line.replace(/^[^<>|]{11,}(?=[>|])/, "ECHO alpha"),
    line.replace(/^[a-z]+/, (word) => word.toUpperCase()),
    line.replace(/[,;=\s]{2,}|[,;]/g, " "),
    line.trim(),
  ];
  return [...new Set(others)].filter((other) => other !== line && other !== "" && !straysToBootDisk(line, other));
}

function withBatch(step: ShellStep, name: string, lines: string[], end: string): ShellStep {
  return { ...step, batches: { ...step.batches, [name]: lines.join("\r\n") + end } };
}

function canBeTyped(line: string): boolean {
  return line.length <= LIMITS.commandLength && !/[^ -\uffff]/.test(line);
}
