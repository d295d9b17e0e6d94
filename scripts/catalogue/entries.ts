import { readFileSync } from "node:fs";
import { findFunction } from "../../src/calls/table/index.js";
import { readCatalogue, type CatalogueEntry } from "../../src/suite/catalogue.js";
import { packagePath } from "../../src/support/paths.js";

export { SYSTEMS } from "../../src/suite/catalogue.js";

export interface Entry extends CatalogueEntry {
  /** The functions of INT 21h that it asks about, as the table of functions numbers them. */
  functions: number[];
}

const DOS = 0x21;
/** The kit's macros that ask, with the index of the operand that is the function. `must` is for set-up. */
const ASKING_MACROS = { dos: 0, ask: 1, try: 1 };
const NAMED = /\bA[HX]=([\dA-F]{2,4})h/g;

export function readEntries(): Entry[] {
  return readCatalogue().map((entry) => {
    const sources = [...entry.includes, entry.file].map((file) => readFileSync(packagePath("probes", file), "utf8"));
    return { ...entry, functions: functionsOf(entry.question, sources) };
  });
}

function functionsOf(question: string, sources: string[]): number[] {
  const named = [...question.matchAll(NAMED)].map(([, digits = ""]) => digits);
  const numbers = [...named, ...functionOperands(sources.join("\n"))].flatMap((digits) => {
    const value = parseInt(digits, 16);
    return findFunction(DOS, value > 0xff ? value : value << 8).number ?? [];
  });
  return [...new Set(numbers)];
}

/** Also follows a probe's own macros, where one passes a parameter on as the function. */
function functionOperands(source: string): string[] {
  const slots = new Map<string, number>(Object.entries(ASKING_MACROS));
  let defining = "";
  return source.split("\n").flatMap((line) => {
    const [, name = "", rest = ""] = /^(?:\S+:)?\s*(\S+)\s+(.*)/.exec(line) ?? [];
    const operands = rest.replace(/"[^"]*"|\{[^}]*\}/g, "text").split(/\s*[,;]\s*/);
    if (name === "%macro") defining = rest.split(" ")[0]!;
    const operand = operands[slots.get(name) ?? -1]?.trim() ?? "";
    if (/^%\d$/.test(operand)) slots.set(defining, Number(operand.slice(1)) - 1);
    return /^\d[\dA-F]+(?=h$)/.exec(operand) ?? [];
  });
}
