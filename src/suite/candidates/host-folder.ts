import { cpSync, lstatSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Answer } from "../../contract/answer.js";
import { isSourceFile } from "../../contract/content.js";
import { OracleError } from "../../contract/errors.js";
import { LIMITS } from "../../contract/limits.js";
import type { CallOptions, Oracle } from "../../contract/oracle.js";
import type { AssembleRequest, Request } from "../../contract/request.js";
import { PROBE } from "../../contract/sources.js";
import { dosEntry, dosPath, dosPattern } from "../../disk/names.js";
import { WildcardSet } from "../../disk/wildcards.js";
import { onHost } from "../../host/files.js";
import { programBytes } from "../../host/editor-text.js";
import { contentBytes } from "../../support/text.js";
import { listFiles } from "../layout.js";

/** Writes what the reference had in C:\ for this request, under upper-case names. Returns the program's name. */
export async function fillFolder(oracle: Oracle, folder: string, request: Request, call: CallOptions): Promise<string> {
  const { source = "", includes, kit, encoding } = request;
  const assemble = (own: AssembleRequest) =>
    oracle.assemble({ includes, kit, encoding, ...own }, { signal: call.signal });
  if (call.overlay !== undefined) cpSync(call.overlay, folder, { recursive: true });
  for (const [name, file] of Object.entries(request.files ?? {})) {
    const content = isSourceFile(file) ? await assemble(file) : file;
    writeDosFile(folder, dosEntry(name), contentBytes(content, `The file "${name}"`));
  }
  const program = dosPath(request.program?.name ?? PROBE);
  const { base64 } = request.program ?? (await assemble({ source }));
  writeDosFile(folder, program, programBytes(program, Buffer.from(base64, "base64"), encoding));
  return program;
}

/** `path` is relative to C:\, and ends in a backslash for a folder. */
export function writeDosFile(folder: string, path: string, bytes: Uint8Array): void {
  const target = join(folder, ...path.split("\\"));
  const isFolder = path.endsWith("\\");
  mkdirSync(isFolder ? target : dirname(target), { recursive: true });
  if (!isFolder) writeFileSync(target, bytes);
}

/** The regular files that match DOS wildcards, in any letter case, as a transcript gives them. */
export function collectFromFolder(folder: string, wildcards: string[]): Answer["files"] {
  const patterns = new WildcardSet(wildcards.map((wildcard) => dosPattern(wildcard)));
  const files: Answer["files"] = {};
  let total = 0;
  const listed = wildcards.length > 0 ? onHost("read", folder, () => listFiles(folder, { followLinks: false })) : [];
  // Lower case sorts last, so a file that the command wrote beside the one it was given takes its place.
  for (const file of listed) {
    const path = file.toUpperCase().replaceAll("/", "\\");
    const stats = lstatSync(join(folder, file), { throwIfNoEntry: false });
    if (!stats?.isFile() || !patterns.matches(path)) continue;
    total += stats.size;
    if (total > LIMITS.collectBytes) {
      throw new OracleError("too-large", `"collect" matches over ${LIMITS.collectBytes} bytes. Narrow its patterns.`);
    }
    files[path] = { base64: onHost("read", file, () => readFileSync(join(folder, file), "base64")) };
  }
  return files;
}
