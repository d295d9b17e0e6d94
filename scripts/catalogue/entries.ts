import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { findFunction } from "../../src/calls/table/index.js";
import { loadSuite, readRecording, type Recording } from "../../src/suite/index.js";
import { recordingFile } from "../../src/suite/layout.js";
import { packagePath } from "../../src/support/paths.js";

/** The systems whose answers are recorded, by their images' names. */
export const SYSTEMS = { freedos: "FreeDOS", drdos6: "DR DOS", msdos622: "MS-DOS" } as const;

export interface Entry {
  name: string;
  /** Its source, in probes/. */
  file: string;
  question: string;
  controls: string;
  /** The functions of INT 21h that it asks about, as the table of functions numbers them. */
  functions: number[];
  /** Each different answer, with the systems that give it. */
  answers: { systems: string[]; recording: Recording }[];
}

const DOS = 0x21;
const HEADER = /^(?:;|::) (.+\?)\r?\n(?:;|::) (Controls: .+)/;
/** The kit's macros that ask, with the index of the operand that is the function. `must` is for set-up. */
const ASKING_MACROS = { dos: 0, ask: 1, try: 1 };
const NAMED = /\bA[HX]=([\dA-F]{2,4})h/g;

export function readEntries(): Entry[] {
  return loadSuite(packagePath("probes")).cases.map(readEntry);
}

function readEntry({ name, file }: Pick<Entry, "name" | "file">): Entry {
  const path = packagePath("probes", file);
  const source = readFileSync(path, "utf8");
  const [, question, controls] = HEADER.exec(source) ?? [];
  if (!question || !controls) throw new Error(`probes/${file} must start with its question, then "Controls: ".`);
  const answers: Entry["answers"] = [];
  for (const [image, system] of Object.entries(SYSTEMS)) {
    const recording = readRecording(packagePath("probes", recordingFile(name, image)));
    if (!recording) throw new Error(`${name} has no answer yet. Run: npm start -- record probes --reference ${image}`);
    const same = answers.find((answer) => answer.recording.digest === recording.digest);
    if (same) same.systems.push(system);
    else answers.push({ systems: [system], recording });
  }
  const functions = functionsOf(question, [...includesOf(path, source), source]);
  return { name, file, question, controls, answers, functions };
}

function includesOf(path: string, source: string): string[] {
  const files = [...source.matchAll(/^%include "(?!probe\.inc)(.+)"/gm)].map(([, file = ""]) =>
    join(dirname(path), file),
  );
  return files.filter((file) => existsSync(file)).map((file) => readFileSync(file, "utf8"));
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
