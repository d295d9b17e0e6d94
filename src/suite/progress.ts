import { posix } from "node:path";
import type { Failure } from "./failure.js";

export interface CaseResult {
  /** Relative to the suite's folder. */
  file: string;
  failure?: Failure;
}

export interface FolderScore {
  /** Relative to the suite's folder, which is ".". */
  folder: string;
  passed: number;
  total: number;
}

export interface FirstCall {
  /** Such as "3Dh open file". */
  call: string;
  /** The files of the cases that first differ in it. */
  cases: string[];
}

/** The files of the cases that pass now and did not before, and of those that did and now fail or are gone. */
export interface Progress {
  gained: string[];
  lost: string[];
}

export function scoreByFolder(results: CaseResult[]): FolderScore[] {
  return groupBy(results, ({ file }) => posix.dirname(file)).map(([folder, group]) => ({
    folder,
    passed: passingCases(group).length,
    total: group.length,
  }));
}

export function countFirstCalls(results: CaseResult[]): FirstCall[] {
  return groupBy(results, ({ failure }) => failure?.firstCall)
    .map(([call, group]) => ({ call, cases: group.map(({ file }) => file).sort() }))
    .sort((a, b) => b.cases.length - a.cases.length);
}

export function passingCases(results: CaseResult[]): string[] {
  return results.filter(({ failure }) => !failure).map(({ file }) => file);
}

export function compareProgress(before: string[], now: string[]): Progress {
  const without = (files: string[], others: Set<string>): string[] => files.filter((file) => !others.has(file));
  return { gained: without(now, new Set(before)), lost: without(before, new Set(now)) };
}

/** Sorted by key. Results with no key are left out. */
function groupBy(results: CaseResult[], keyOf: (result: CaseResult) => string | undefined): [string, CaseResult[]][] {
  const groups = new Map<string, CaseResult[]>();
  for (const result of results) {
    const key = keyOf(result);
    if (key === undefined) continue;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(result);
  }
  return [...groups].sort(([a], [b]) => (a < b ? -1 : 1));
}
