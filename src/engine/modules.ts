import { isDeepStrictEqual } from "node:util";
import type { Assembled } from "../assembler/index.js";
import type { AssembleRequest } from "../contract/request.js";
import { stemOf } from "../contract/symbol-files.js";
import type { Module } from "../observe/symbols/modules.js";
import { decodeLossy } from "../support/text-file.js";
import type { Job } from "./job/job.js";

/** A source that the request had assembled. */
export interface OwnSource {
  /** The path on C: of the file that it became. */
  path: string;
  /** What its lines are to be called. */
  file: string;
  request: AssembleRequest;
}

/** Reads the `symbols` of requests. A suite gives the same files with every case, so the last are kept. */
export class GivenModules {
  #last: { files: unknown; modules: Module[] } | undefined;

  async read({ request, bootFiles, files: others }: Job): Promise<Module[]> {
    const { symbols: files, program } = request;
    if (!files) return [];
    const stems = new Set(Object.keys(files).map(stemOf));
    const binaries = [...bootFiles.list, ...others.list, ...(program ? [program] : [])]
      .filter(({ path }) => stems.has(stemOf(path)))
      .map(({ path, bytes }): [string, Buffer] => [path, Buffer.from(bytes)]);
    if (this.#last && isDeepStrictEqual(this.#last.files, [files, binaries])) return this.#last.modules;
    const { modulesOfFiles } = await import("../observe/symbols/modules.js");
    const texts = Object.entries(files).map(([name, content]): [string, string] => [
      name,
      typeof content === "string" ? content : decodeLossy(Buffer.from(content.base64, "base64")),
    ]);
    this.#last = { files: [structuredClone(files), binaries], modules: modulesOfFiles(texts, binaries) };
    return this.#last.modules;
  }
}

/** The labels and lines of a request's own sources. */
export async function ownModules(
  sources: OwnSource[],
  assemble: (request: AssembleRequest) => Promise<Assembled>,
): Promise<Module[]> {
  const { symbolsOfAssembly } = await import("../observe/symbols/index.js");
  const modules: Module[] = [];
  for (const { path, file, request } of sources) {
    const table = symbolsOfAssembly(await assemble({ ...request, listing: true, map: true }), file);
    const isProgram = table.origin === 0x100 && path.endsWith(".COM");
    modules.push({ name: path, table, isGiven: false, ...(isProgram && { program: path }) });
  }
  return modules;
}
