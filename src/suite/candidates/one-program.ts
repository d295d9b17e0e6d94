import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import type { Request } from "../../contract/request.js";
import { dosEntry, isShortName } from "../../disk/names.js";
import { contentFromHost } from "../../host/content.js";
import type { AnsweredRequest, Candidate } from "./candidate.js";

/** In the order in which a shell tries them. */
const EXTENSIONS = [".COM", ".EXE"];

/** A candidate with no shell, which also takes a case whose `commands` only start one of the case's own programs. */
export function withoutShell(candidate: Candidate): Candidate {
  return { ...candidate, ask: (asked) => candidate.ask({ ...asked, request: asProgram(asked) ?? asked.request }) };
}

function asProgram({ request, call, transcript }: AnsweredRequest): Request | undefined {
  const { commands = [], files = {}, ...others } = request;
  const [, word, args] = /^(\S+)(?: (.+))?$/.exec(commands[0] ?? "") ?? [];
  if (word === undefined || commands.length > 1 || request.program || request.source !== undefined) return undefined;
  // The shell takes its own command before a program of that name.
  if (transcript.steps[0]?.exitCode === null && transcript.outcome === "completed") return undefined;
  for (const name of programNames(word)) {
    const { [keyOf(files, name)]: own, ...otherFiles } = files;
    const content = own ?? fixtureOf(call.overlay, name);
    if (content === undefined) continue;
    if (typeof content === "string" || !("base64" in content)) return undefined;
    return { ...others, files: otherFiles, program: { name, ...content }, ...(args && { args }) };
  }
  return undefined;
}

/** The paths on C: that the first word of a line can stand for, with `C:\` as the current folder. */
function programNames(word: string): string[] {
  const path = word.toUpperCase().replace(/^(C:)?\\?/, "");
  if (!path.split("\\").every(isShortName)) return [];
  const extensions = EXTENSIONS.some((extension) => path.endsWith(extension)) ? [""] : EXTENSIONS;
  return extensions.map((extension) => path + extension);
}

function keyOf(files: object, path: string): string {
  return Object.keys(files).find((key) => dosEntry(key) === path) ?? path;
}

/** A suite's overlay is a folder of its fixtures, under upper-case names. */
function fixtureOf(overlay: string | undefined, path: string): { base64: string } | undefined {
  const file = overlay && join(overlay, ...path.split("\\"));
  return file && existsSync(file) && statSync(file).isFile() ? contentFromHost(file) : undefined;
}
