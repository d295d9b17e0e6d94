import { statSync } from "node:fs";
import { dirname, relative, resolve } from "node:path";
import { OracleError, refusal, type Diagnostic } from "../contract/errors.js";
import type { Content } from "../contract/request.js";
import { MAIN_FILE } from "../contract/sources.js";
import { sourceFromHost } from "../host/content.js";
import { readSourceTree } from "../host/question.js";
import { attempt } from "../support/attempt.js";
import { hostDiagnostics, printDiagnostics } from "./errors.js";
import { saveFile } from "./report.js";
import { withOracle } from "./with-oracle.js";

const MAP_DIRECTIVE = /^\s*\[\s*map\b/i;

export interface BuildFlags {
  output: string;
  define?: string[];
  includePath?: string[];
  listing?: string;
  map?: string;
  kit?: string;
  encoding?: string;
  server?: string;
}

export async function build(file: string, flags: BuildFlags): Promise<void> {
  const { includePath: folders = [], kit, server } = flags;
  const missing = folders.find((folder) => !statSync(folder, { throwIfNoEntry: false })?.isDirectory());
  if (missing !== undefined) throw refusal(`"${missing}" is not a folder. Check the path after -I.`);
  const defines = flags.define && Object.fromEntries(flags.define.map(parseDefine));
  const { keys, paths } = readSourceTree(file, {
    folders,
    defines,
    read: (path) => sourceFromHost(path, flags.encoding),
  });
  checkOutputs(flags, file, [...paths.values()]);
  // The messages name an include as the source does, which is not where -I found it.
  const fromSource = (diagnostics: Diagnostic[]): Diagnostic[] =>
    diagnostics.map((each) => {
      const path = paths.get(each.file);
      return path === undefined ? each : { ...each, file: relative(dirname(file), path) };
    });
  const relocate = (error: unknown): never => {
    if (!(error instanceof OracleError && error.diagnostics)) throw error;
    throw new OracleError(error.code, error.message, fromSource(error.diagnostics));
  };
  const reports = {
    ...(flags.listing !== undefined && { listing: true }),
    ...(flags.map !== undefined && { map: true }),
  };
  const request = { ...keys, defines, kit, ...reports };
  const built = await withOracle({ server }, (oracle) => oracle.assemble(request).catch(relocate), file);
  const warnings = [...(flags.map === undefined ? unwrittenMap(keys.source) : []), ...fromSource(built.diagnostics)];
  printDiagnostics(hostDiagnostics(warnings, file));
  saveFile(flags.output, Buffer.from(built.base64, "base64"));
  if (flags.listing !== undefined) saveFile(flags.listing, Buffer.from(built.listing ?? ""));
  if (flags.map !== undefined) saveFile(flags.map, Buffer.from(withHostNames(built.map ?? "", file, flags.output)));
}

/** The assembler writes no host file that a source names, and NASM does not say so. */
function unwrittenMap(source: Content): Diagnostic[] {
  const line = typeof source === "string" ? source.split("\n").findIndex((text) => MAP_DIRECTIVE.test(text)) + 1 : 0;
  const message = "[map] writes no file here. Ask for the map with --map FILE";
  return line > 0 ? [{ severity: "warning", file: MAIN_FILE, line, message }] : [];
}

function parseDefine(text: string): [name: string, value: string] {
  const [name = "", ...value] = text.split("=");
  return [name, value.join("=")];
}

function checkOutputs({ output, listing, map }: BuildFlags, source: string, includes: string[]): void {
  const written = new Map<string, string>();
  for (const [flag, path] of Object.entries({ "-o": output, "-l": listing, "--map": map })) {
    if (path === undefined) continue;
    if (isSameFile(source, path)) throw refusal(`"${path}" is the source itself. Give ${flag} another file.`);
    if (includes.some((include) => isSameFile(include, path))) {
      throw refusal(`"${path}" is a file that the source includes. Give ${flag} another file.`);
    }
    const other = written.get(resolve(path));
    if (other) throw refusal(`${other} and ${flag} both name "${path}". Give each its own file.`);
    written.set(resolve(path), flag);
  }
}

/** NASM knew the two files by the assembler's own names for them. */
function withHostNames(map: string, source: string, output: string): string {
  return map
    .replace(`Source file:  ${MAIN_FILE}`, () => `Source file:  ${source}`)
    .replace(/^Output file: .*/m, () => `Output file:  ${output}`);
}

function isSameFile(a: string, b: string): boolean {
  const [first, second] = [a, b].map((path) => attempt(() => statSync(path, { bigint: true })));
  return first?.isFile() === true && first.dev === second?.dev && first.ino === second.ino;
}
