import { basename, extname } from "node:path";
import { refusal } from "../contract/errors.js";
import type { AssembleRequest, Request } from "../contract/request.js";
import { dosPath, isShortName } from "../disk/names.js";
import { exactContent, sourceFromHost } from "./content.js";
import { programBytes } from "./editor-text.js";
import { readHostFile } from "./files.js";
import { findIncludes, type IncludeSearch } from "./includes.js";

/** The keys of a request that say what to run. */
export type ProgramKeys = Pick<Request, "source" | "includes" | "program">;

export type SourceKeys = Pick<AssembleRequest, "source" | "includes">;

/** What to run for a host file, told by its extension. */
export async function questionFromFile(path: string, encoding?: string): Promise<ProgramKeys> {
  if (isSource(path)) return sourceFromFile(path, encoding);
  if (isProgram(path)) return programFromFile(path, encoding);
  throw refusal(`"${path}" is not an .asm, .com, .exe or .bat file. Name one of those.`);
}

/** NASM source, with the files that it includes. */
export function sourceFromFile(path: string, encoding?: string): SourceKeys {
  return readSourceTree(path, { read: (file) => sourceFromHost(file, encoding) }).keys;
}

/** The same, and the host file that each include came from. */
export function readSourceTree(path: string, search: IncludeSearch): { keys: SourceKeys; paths: Map<string, string> } {
  const source = search.read(path);
  const found = [...findIncludes(path, source, search)];
  const includes = Object.fromEntries(found.map(([name, { content }]) => [name, content]));
  return {
    keys: found.length > 0 ? { source, includes } : { source },
    paths: new Map(found.map(([name, { file }]) => [name, file])),
  };
}

/** The request must have the same `encoding`, since a batch file is passed on as it was saved. */
export function programFromFile(path: string, encoding?: string): Pick<Request, "program"> {
  const name = programName(path);
  const bytes = readHostFile(path);
  // An error from here names the host's file.
  programBytes(path, bytes, encoding);
  return { program: { name, ...exactContent(bytes) } };
}

/** A program whose name DOS cannot hold runs as CASE.COM, CASE.EXE or CASE.BAT. */
export function programName(path: string): string {
  const own = basename(path);
  if (isProgram(path) && !isShortName(own)) return `CASE${extname(path).toUpperCase()}`;
  return dosPath(own, (suggestion) => `Rename it, to ${suggestion} for example.`);
}

export function isSource(path: string): boolean {
  return [".asm", ".nasm"].includes(extname(path).toLowerCase());
}

export function isProgram(path: string): boolean {
  return [".com", ".exe", ".bat"].includes(extname(path).toLowerCase());
}
