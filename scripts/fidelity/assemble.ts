import { readFileSync } from "node:fs";
import { createAssembler } from "../../src/assembler/index.js";

/** Assembles a text or a file, in which each number of a module `layout` is a macro: `AT.GDT` is `AT_GDT`. */
export async function assembleWithLayout(layout: object, source: string | URL): Promise<Uint8Array> {
  const macros = Object.entries(layout).flatMap(([name, value]: [string, number | object]) =>
    typeof value === "number" ? [[name, value]] : Object.entries(value).map(([key, item]) => [`${name}_${key}`, item]),
  );
  const lines = macros.filter(([, value]) => typeof value === "number").map((macro) => `%define ${macro.join(" ")}\n`);
  const text = typeof source === "string" ? source : readFileSync(source, "utf8");
  return (await createAssembler().assemble(lines.join("") + text)).bytes;
}
