import type { CaseRow, CheckPage } from "../../src/contract/page.js";
import type { Route } from "../route.js";

const ORDER = { failing: 0, accepted: 1, passing: 2 };

/** The cases that a view lists, with the failures first. Each word of a search must be in the case. */
export function filterCases({ cases, causes }: CheckPage, route: Route): CaseRow[] {
  const words = (route.search ?? "").toLowerCase().match(/\S+/g) ?? [];
  const causeOf = (row: CaseRow): string => causes[row.cause ?? -1]?.cause ?? "";
  const hasWords = (row: CaseRow): boolean => {
    const text = [row.file, row.question, causeOf(row), ...row.functions].join(" ").toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const matches = (row: CaseRow): boolean =>
    (!route.status || route.status === row.status || route.status === row.change) &&
    (!route.cause || route.cause === causeOf(row)) &&
    (!route.function || row.functions.includes(route.function)) &&
    (!route.folder || route.folder === folderOf(row.file)) &&
    (words.length === 0 || hasWords(row));
  return cases.filter(matches).sort((a, b) => ORDER[a.status] - ORDER[b.status]);
}

function folderOf(file: string): string {
  return file.includes("/") ? file.slice(0, file.lastIndexOf("/")) : ".";
}
