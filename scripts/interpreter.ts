import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { format, resolveConfig } from "prettier";
import { createAssembler } from "../src/assembler/index.js";
import type { Routine } from "../src/fuzz/targets/calls/routines/index.js";
import { packagePath } from "../src/support/paths.js";

const CALLS = packagePath("src", "fuzz", "targets", "calls");
const HEAD = '// "npm run interpreter" writes this file. A test assembles the sources again, and compares.\n\n';
/** Both bytes of every address differ from what they are at 0. */
const OTHER_ORIGIN = 0x0101;
const assembler = createAssembler();

/** The fuzzer's interpreter, with its includes. */
export function buildInterpreter(): Promise<Buffer> {
  const folder = join(CALLS, "run", "interpreter");
  const source = read(folder, "main.asm").replace(/^%include "(.+)"$/gm, (_, file: string) => read(folder, file));
  return assemble(source);
}

export async function buildRoutines(): Promise<Routine[]> {
  const folder = join(CALLS, "routines");
  const files = readdirSync(folder).filter((file) => file.endsWith(".asm"));
  return Promise.all(files.sort().map((file) => buildRoutine(read(folder, file))));
}

async function buildRoutine(source: string): Promise<Routine> {
  const labels = source.match(/^\w+(?=:)/gm) ?? [];
  const at = (origin: number): Promise<Buffer> => assemble(`cpu 8086\norg ${origin}\n${source}\ndw ${labels.join()}\n`);
  const [whole, moved] = [await at(0), await at(OTHER_ORIGIN)];
  if (whole.length !== moved.length) throw new Error(`The size of ${labels[0]} depends on its address.`);
  const size = whole.length - 2 * labels.length;
  const relocations: number[] = [];
  for (let offset = 0; offset < size; offset++) if (whole[offset] !== moved[offset]) relocations.push(offset++);
  const symbols = Object.fromEntries(labels.map((label, index) => [label, whole.readUInt16LE(size + 2 * index)]));
  return { source, hex: whole.toString("hex", 0, size), relocations, symbols };
}

async function assemble(source: string): Promise<Buffer> {
  return Buffer.from((await assembler.assemble(source)).bytes);
}

function read(folder: string, file: string): string {
  return readFileSync(join(folder, file), "utf8").replaceAll("\r\n", "\n");
}

async function write(folder: string, text: string): Promise<void> {
  const filepath = join(CALLS, folder, "assembled.ts");
  writeFileSync(filepath, await format(HEAD + text, { ...(await resolveConfig(filepath)), filepath }));
}

if (import.meta.url === pathToFileURL(process.argv[1] ?? "").href) {
  const lines = JSON.stringify((await buildInterpreter()).toString("hex").match(/.{1,112}/g));
  await write("run", `const HEX = ${lines};\n\nexport const INTERPRETER = Buffer.from(HEX.join(""), "hex");`);
  await write("routines", `export const ASSEMBLED: unknown = ${JSON.stringify(await buildRoutines())};`);
}
