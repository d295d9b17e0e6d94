import { posix } from "node:path";
import type { CaseResult, FolderScore, Progress } from "../contract/check.js";
import { groupBy } from "../support/group-by.js";

export function scoreByFolder(results: CaseResult[]): FolderScore[] {
  return [...groupBy(results, ({ file }) => posix.dirname(file))]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([folder, group]) => ({ folder, passed: passingCases(group).length, total: group.length }));
}

export function passingCases(results: CaseResult[]): string[] {
  return results.filter(({ failure }) => !failure).map(({ file }) => file);
}

export function compareProgress(before: string[], now: string[]): Progress {
  const without = (files: string[], others: Set<string>): string[] => files.filter((file) => !others.has(file));
  return { gained: without(now, new Set(before)), lost: without(before, new Set(now)) };
}
