// What code a case reaches is measured afresh by each run. Its outcomes are named by a target, so the case ends with a
// comment for each. This is version 1 of that:
//     ; explored 1: 3Dh error 0005
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { onHost } from "../../host/files.js";
import type { Suite } from "../../suite/load.js";
import type { WrittenCase } from "../core/explorable.js";

const COMMENT = { asm: ";", bat: "@REM" };
const LINE = /(?:;|@REM) explored 1: ([^\r\n;"]+)/g;
/** A line of a batch file has at most 127. */
const MAX_CHARACTERS = 100;

/** Gives the name as a comment can hold it, where a shell would act on `%`, `>` or `|`. */
export function plainName(outcome: string): string {
  const plain = outcome.replace(/[^\w =.,:'+-]/g, (character) => `#${character.charCodeAt(0).toString(16)}`);
  return plain.slice(0, MAX_CHARACTERS).trim();
}

export function withOutcomes(written: WrittenCase, outcomes: string[]): WrittenCase {
  const { source, extension } = written;
  if (extension === "case.json")
    return { ...written, source: [source, ...outcomes.map((outcome) => `; explored 1: ${outcome}`)].join(" ") };
  const lineEnd = source.includes("\r\n") ? "\r\n" : "\n";
  const lines = outcomes.map((outcome) => `${COMMENT[extension]} explored 1: ${outcome}${lineEnd}`);
  return { ...written, source: source + (source.endsWith("\n") ? "" : lineEnd) + lines.join("") };
}

/** Gives the outcomes of all the suite's explored cases, wherever they have been moved. */
export function readOutcomes({ folder, cases }: Suite): string[] {
  return cases
    .filter(({ file }) => /\.(asm|bat|case\.json)$/i.test(file))
    .flatMap(({ file }) => [...onHost("read", file, () => readFileSync(join(folder, file), "latin1")).matchAll(LINE)])
    .map(([, outcome]) => outcome!.trim());
}
