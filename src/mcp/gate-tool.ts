import { formatGate, runGate } from "../agent/index.js";
import type { Oracle } from "../contract/oracle.js";
import { suiteArgument } from "./arguments.js";
import { countingCases } from "./progress.js";
import { jsonResult, textResult } from "./results.js";
import type { Tool } from "./tool.js";
import { viewShape } from "./view.js";

/** For stdio alone. It has no `base`, which only a person may move. */
export function gateTool(oracle: Oracle): Tool {
  return {
    name: "gate",
    title: "Say whether the work is done",
    description:
      "The verdict on work on a suite's candidate. It builds and checks every case. It also fails if a case, a " +
      "recording or oracle.json was changed since the Git commit that the work began from.",
    shape: { suite: suiteArgument, json: viewShape.json },
    changesHost: true,
    async call({ suite, json }: { suite: string; json?: boolean }, signal, report) {
      const verdict = await runGate(oracle, suite, { signal, onProgress: countingCases(report) });
      return json ? jsonResult(verdict) : textResult(formatGate(verdict));
    },
  };
}
