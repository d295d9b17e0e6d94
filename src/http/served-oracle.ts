import { RUN_BATCH, batchRunnerOf } from "../contract/batch.js";
import type { CallOptions, LocalOracle } from "../contract/oracle.js";
import { diffImages } from "../oracle/diff.js";
import { isHeavy, type Offloader } from "./offload.js";

export type ServedOracle = Pick<LocalOracle, "run" | "diff" | "assemble" | "images" | "stats">;

/**
 * An oracle that leaves little to the main thread. Finding the faults of a large request is slow, where passing a valid
 * one is quick, so a large one is checked in a thread first. Large answers are compared there too.
 */
export function withOffloading(oracle: LocalOracle, offloader: Offloader): ServedOracle {
  async function check(name: `check${"Run" | "Diff" | "Assemble"}`, request: unknown, call?: CallOptions) {
    if (isHeavy(request)) await offloader.run(name, [request], call?.signal);
  }

  return {
    ...{ [RUN_BATCH]: batchRunnerOf(oracle) },
    async run(request, call) {
      await check("checkRun", request, call);
      return oracle.run(request, call);
    },
    async diff(request, call) {
      await check("checkDiff", request, call);
      return diffImages(oracle.run, request, call, (pair) => offloader.run("patchOf", [pair], call?.signal));
    },
    async assemble(request, call) {
      await check("checkAssemble", request, call);
      return oracle.assemble(request, call);
    },
    images: oracle.images,
    stats: () => oracle.stats(),
  };
}
