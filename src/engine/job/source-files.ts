import { assemblyFailed } from "../../assembler/diagnostics.js";
import type { Assembled } from "../../assembler/index.js";
import { isSourceFile, type Content, type FileContent, type SourceFile } from "../../contract/content.js";
import { disksOf, type Drive, type DriveOptions } from "../../contract/drives.js";
import { OracleError } from "../../contract/errors.js";
import { actionsOf, isDiskChange } from "../../contract/input.js";
import type { AssembleRequest, AssembledRequest, Request } from "../../contract/request.js";
import { MAIN_FILE } from "../../contract/sources.js";
import type { Provenance } from "../../contract/transcript.js";
import { exactContent } from "../../host/content.js";
import type { OwnSource } from "../replay.js";

type Assemble = (request: AssembleRequest) => Promise<Assembled>;

/** Replaces each `{ source }` of `files`, `bootFiles` and new disks with its bytes, and says what made them. */
export async function assembleSourceFiles(
  given: Request,
  assemble: Assemble,
): Promise<{ request: AssembledRequest; madeBy: Pick<Provenance, "assembler" | "kit">; sources: OwnSource[] }> {
  const sources: OwnSource[] = [];
  const madeBy: Pick<Provenance, "assembler" | "kit"> = {};

  async function contentOf(name: string, { source, includes }: SourceFile): Promise<Content> {
    const request = { source, includes: includes ?? given.includes, kit: given.kit };
    const { bytes, assembler, kit } = await assemble(request).catch((error: unknown) => {
      throw inFile(name, error);
    });
    Object.assign(madeBy, { assembler }, kit && { kit });
    sources.push({ path: name.toUpperCase(), file: name, request });
    return exactContent(bytes);
  }

  async function contentsOf(files: Record<string, FileContent> | undefined) {
    if (!files) return undefined;
    const entries: [string, Content][] = [];
    for (const [name, file] of Object.entries(files)) {
      entries.push([name, isSourceFile(file) ? await contentOf(name, file) : file]);
    }
    return Object.fromEntries(entries);
  }

  const request = { ...given, files: await contentsOf(given.files), bootFiles: await contentsOf(given.bootFiles) };
  const isOnDisk = disksOf(given.drives, actionsOf(given.input).filter(isDiskChange)).some(([, { files = {} }]) =>
    Object.values(files).some(isSourceFile),
  );
  if (!isOnDisk) return { request, madeBy, sources };

  const diskOf = async (disk: Drive): Promise<Drive> => ({ ...disk, files: await contentsOf(disk.files) });
  const drives: DriveOptions = {};
  for (const [name, disk] of Object.entries(given.drives ?? {})) drives[name] = disk && (await diskOf(disk));
  const input = [];
  for (const item of [given.input ?? []].flat()) {
    const isNew = typeof item === "object" && "disk" in item && typeof item.disk === "object";
    input.push(isNew ? { ...item, disk: await diskOf(item.disk as Drive) } : item);
  }
  return { request: { ...request, drives, input }, madeBy, sources };
}

/** The assembler calls every source by the probe's name. */
function inFile(name: string, error: unknown): unknown {
  if (!(error instanceof OracleError) || !error.diagnostics) return error;
  return assemblyFailed(error.diagnostics.map((each) => (each.file === MAIN_FILE ? { ...each, file: name } : each)));
}
