import { basename, extname } from "node:path";
import { OracleError } from "../contract/errors.js";
import type { AssembleRequest, Request } from "../contract/request.js";
import { dosPath, isShortName } from "../disk/names.js";
import { exactContent, sourceFromHost } from "./content.js";
import { bytesForDos, refuseUnprintableBatch } from "./editor-text.js";
import { readHostFile } from "./files.js";
import { findIncludes, type IncludeSearch } from "./includes.js";

/** The keys of a request that say what to run. */
export type ProgramKeys = Pick<Request, "source" | "includes" | "program">;

export type SourceKeys = Pick<AssembleRequest, "source" | "includes">;

/** What to run for a host file, told by its extension. */
export async function questionFromFile(path: string): Promise<ProgramKeys> {
  if (isSource(path)) return sourceFromFile(path);
  if (isProgram(path)) return programFromFile(path);
  throw new OracleError("invalid-request", `"${path}" is not an .asm, .com, .exe or .bat file. Name one of those.`);
}

/** NASM source, with the files that it includes. */
export function sourceFromFile(path: string): SourceKeys {
  return readSourceTree(path).keys;
}

/** The same, and the host file that each include came from. */
export function readSourceTree(path: string, search?: IncludeSearch): { keys: SourceKeys; paths: Map<string, string> } {
  const source = sourceFromHost(path);
  const found = [...findIncludes(path, source, search)];
  const includes = Object.fromEntries(found.map(([name, { content }]) => [name, content]));
  return {
    keys: found.length > 0 ? { source, includes } : { source },
    paths: new Map(found.map(([name, { file }]) => [name, file])),
  };
}

/**
 * A program whose name DOS cannot hold runs as CASE.COM, CASE.EXE or CASE.BAT. One that `isRecorded` is asked as it
 * was then, whatever characters it has.
 */
export function programFromFile(path: string, { isRecorded = false } = {}): Pick<Request, "program"> {
  const own = basename(path);
  const isRenamed = isProgram(path) && !isShortName(own);
  const name = isRenamed
    ? `CASE${extname(path).toUpperCase()}`
    : dosPath(own, (suggestion) => `Rename it, to ${suggestion} for example.`);
  const bytes = readHostFile(path);
  if (!isRecorded) refuseUnprintableBatch(path, bytes);
  return { program: { name, ...exactContent(bytesForDos(path, bytes)) } };
}

export function isSource(path: string): boolean {
  return [".asm", ".nasm"].includes(extname(path).toLowerCase());
}

export function isProgram(path: string): boolean {
  return [".com", ".exe", ".bat"].includes(extname(path).toLowerCase());
}
