import type { Diagnostic } from "../contract/errors.js";
import { KIT_FILE } from "../contract/sources.js";
import { decodeCp437 } from "../support/text.js";
import { companionsOf } from "./companions.js";
import { assemblyFailed, generalError, parseDiagnostics, tidy } from "./diagnostics.js";
import type { SourceFiles } from "./files.js";
import { currentKit, kitCopiedBy, kitNamed, type Kit } from "./kits.js";
import type { Nasm, NasmOptions } from "./nasm.js";
import { encodeSource } from "./text.js";

export interface Assembled {
  bytes: Uint8Array;
  /** Warnings: an error is thrown as `assembly-failed`. */
  diagnostics: Diagnostic[];
  /** For `provenance.assembler`. */
  assembler: string;
  /** For `provenance.kit`, if the source included a built-in kit or a copy of one. */
  kit?: string;
  /** Each only if it was asked for. */
  listing?: string;
  map?: string;
}

/** Assembles with the kit that is named, else with the one that the files hold a copy of, else with the current one. */
export async function assembleFiles(
  nasm: Nasm,
  own: SourceFiles,
  { kit: named, ...options }: NasmOptions & { kit?: string },
): Promise<Assembled> {
  const kit = named === undefined ? (copiedKit(own) ?? currentKit()) : kitNamed(named);
  const places = kitPlaces(own);
  const files = encodeFiles(
    new Map([...companionsOf(own), ...own, ...places.map((place) => [place, kit.bytes] as const)]),
  );
  const { output, listing, map, printed, fault, opened } = await nasm.run(files, options);
  const diagnostics = parseDiagnostics(printed);
  const usesKit = places.some((place) => opened.has(place));
  if (!output) {
    const isExplained = diagnostics.some(({ severity }) => severity === "error");
    if (fault || !isExplained) diagnostics.push(generalError(fault ?? "NASM failed with no message"));
    throw assemblyFailed(diagnostics);
  }
  return {
    bytes: output,
    diagnostics: tidy(diagnostics),
    assembler: nasm.name,
    ...(usesKit && { kit: kit.name }),
    ...(listing && { listing: decodeCp437(listing) }),
    ...(map && { map: decodeCp437(map) }),
  };
}

function copiedKit(files: SourceFiles): Kit | undefined {
  return [...files].map(([name, content]) => kitCopiedBy(name, content)).find(Boolean);
}

/** The names that stand for the built-in kit: each copy of one, and probe.inc unless the source has its own. */
function kitPlaces(files: SourceFiles): string[] {
  const copies = [...files].filter(([name, content]) => kitCopiedBy(name, content)).map(([name]) => name);
  return files.has(KIT_FILE) ? copies : [...copies, KIT_FILE];
}

function encodeFiles(files: SourceFiles): Map<string, Uint8Array> {
  const encoded = [...files].map(([name, content]) => ({
    name,
    ...(typeof content === "string" ? encodeSource(name, content) : { bytes: content, faults: [] }),
  }));
  const faults = encoded.flatMap((file) => file.faults);
  if (faults.length) throw assemblyFailed(faults);
  return new Map(encoded.map(({ name, bytes }) => [name, bytes]));
}
