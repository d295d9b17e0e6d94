import { allLines, needsTree, STATE_LINE, type Place, type ShellCase } from "./case.js";
import { TREE } from "./tree.js";

/**
 * Gives the places in which a case may be written for a suite, the smallest first: with no second disk, with the files that
 * its lines name, with all but the programs that they do not name, and with the whole tree.
 */
export function placesFor({ steps }: ShellCase, lead: string[], hasState: boolean): Place[] {
  const text = [...lead, ...steps.flatMap(allLines), ...(hasState ? [STATE_LINE] : [])].join("\n");
  const words = new Set(text.toUpperCase().match(/(?<!\/)\b\w+\b(?!:)/g));
  const isNamed = (path: string): boolean => words.has(/(\w+)[.\w]*\/?$/.exec(path)![1]!);
  const withFiles = (keeps: (path: string) => boolean): Place => ({
    ...{ lead, hasState },
    tree: Object.fromEntries(Object.entries(TREE).filter(([path]) => keeps(path))),
  });
  return [
    ...(hasState || steps.some(needsTree) ? [] : [{ lead: [], hasState }]),
    withFiles(isNamed),
    withFiles((path) => isNamed(path) || !path.startsWith("BIN/")),
    withFiles(() => true),
  ];
}

/** Gives a file's name of some words. */
export function nameOf(words: string): string {
  return ["shell", ...(words.toLowerCase().match(/[a-z\d]+/g) ?? [])].slice(0, 7).join("-");
}
