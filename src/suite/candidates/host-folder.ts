import { cpSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { isSourceFile } from "../../contract/content.js";
import type { CallOptions, Oracle } from "../../contract/oracle.js";
import type { AssembleRequest, Request } from "../../contract/request.js";
import { PROBE } from "../../contract/sources.js";
import { dosEntry, dosPath } from "../../disk/names.js";
import { programBytes } from "../../host/editor-text.js";
import { contentBytes } from "../../support/text.js";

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
