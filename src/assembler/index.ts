import { existsSync } from "node:fs";
import { OracleError } from "../contract/errors.js";
import type { AssembleRequest, Content } from "../contract/request.js";
import { packagePath } from "../support/paths.js";
import { assembleFiles, type Assembled } from "./assembly.js";
import { cachedNasm, type RunCache } from "./cached.js";
import { sourceFiles, sourceReader, withIncludePaths } from "./files.js";
import type { Nasm } from "./nasm.js";

export type { Assembled };

export type AssemblyOptions = Omit<AssembleRequest, "source" | "includes">;

export interface Assembler {
  assemble(source: Content, includes?: Record<string, Content>, options?: AssemblyOptions): Promise<Assembled>;
}

export interface AssemblerOptions {
  /** Where nasm.wasm is. Default: in this package. */
  wasmPath?: string;
  /** Without one, every source is assembled afresh. */
  cache?: RunCache;
}

const MISSING =
  'There is no assembler: nasm.wasm was not built. Give an assembled program, or run "npm run build" in a checkout ' +
  "of dos-oracle with the network on, and install from there.";

/** Cheap: NASM is loaded by the first call. */
export function createAssembler(options: AssemblerOptions = {}): Assembler {
  let nasm: Nasm | undefined;
  return {
    async assemble(source, includes, { includePaths, encoding, ...assembly } = {}) {
      const files = sourceFiles(source, withIncludePaths(includes, includePaths), sourceReader(encoding));
      nasm ??= await loadNasm(options);
      return assembleFiles(nasm, files, assembly);
    },
  };
}

async function loadNasm({ cache, wasmPath = packagePath("wasm", "nasm.wasm") }: AssemblerOptions): Promise<Nasm> {
  if (!existsSync(wasmPath)) throw new OracleError("no-assembler", MISSING);
  const nasm = (await import("./sandboxed.js")).sandboxedNasm(wasmPath);
  return cache ? cachedNasm(nasm, cache) : nasm;
}
