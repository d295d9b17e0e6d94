import type { CallOptions, LocalOracle } from "../contract/oracle.js";
import { markParsed } from "../contract/parse.js";
import type { Request } from "../contract/request.js";
import { diffImages } from "../oracle/diff.js";
import { isHeavy, type Offloader } from "./offload.js";

export type ServedOracle = Pick<LocalOracle, "run" | "runBatch" | "diff" | "assemble" | "images" | "stats">;

/** An oracle that leaves little to the main thread: large requests are validated, and large answers compared, in others. */
export function withOffloading(oracle: LocalOracle, offloader: Offloader): ServedOracle {
  async function parseIfHeavy<Given extends object>(
    name: `parse${"Run" | "Diff" | "Assemble"}`,
    given: Given,
    call?: CallOptions,
  ): Promise<Given> {
    if (!isHeavy(given)) return given;
    const changed = (await offloader.run(name, [given], call?.signal)) as Given | undefined;
    return markParsed(changed ?? given);
  }

  /** A diff has parsed its question already, and adds only the name of an image. */
  const runPartOfDiff = (request: Request, call?: CallOptions) => oracle.run(markParsed(request), call);

  return {
    runBatch: oracle.runBatch,
    run: async (request, call) => oracle.run(await parseIfHeavy("parseRun", request, call), call),
    diff: async (request, call) =>
      diffImages(runPartOfDiff, await parseIfHeavy("parseDiff", request, call), call, (pair) =>
        offloader.run("patchOf", [pair], call?.signal),
      ),
    assemble: async (request, call) => oracle.assemble(await parseIfHeavy("parseAssemble", request, call), call),
    images: oracle.images,
    stats: () => oracle.stats(),
  };
}
