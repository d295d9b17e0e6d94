import * as z from "zod";
import type { Progress } from "../contract/check.js";
import type { Oracle } from "../contract/oracle.js";
import { checkSuite, formatCheck } from "../suite/index.js";
import { keepScore } from "../suite/history.js";
import { progressSinceLastCheck } from "../suite/last-check.js";
import { filterArgument, suiteArgument } from "./arguments.js";
import { countingCases } from "./progress.js";
import { jsonResult, textResult } from "./results.js";
import type { Tool } from "./tool.js";
import { fitSections, splitView, viewShape, type ViewArguments } from "./view.js";

const checkShape = {
  suite: suiteArgument,
  filter: filterArgument,
  trace: z.boolean().optional().describe("Show each failure's first differing DOS call."),
  verbose: z.boolean().optional().describe("Show every failure in full."),
  maxChars: viewShape.maxChars,
  offset: viewShape.offset,
  json: viewShape.json,
};

/** For stdio alone: a suite is a folder of this host. */
export function checkSuiteTool(oracle: Oracle): Tool {
  /** By suite. A call that reads on must give the same text, but its own check finds nothing gained or lost. */
  const shown = new Map<string, Progress | undefined>();
  return {
    name: "check_suite",
    title: "Check a suite",
    description:
      "Builds a suite's candidate (the DOS under test), asks it every case, and gives the score and how it differs from " +
      "the recorded answers of the reference DOS, grouped by cause.",
    shape: checkShape,
    changesHost: true,
    async call(input: ViewArguments & z.infer<z.ZodObject<typeof checkShape>>, signal, onStatus) {
      const [view, { suite: folder, verbose, ...options }] = splitView(input);
      const { openSuite } = await import("../suite/build-and-check.js");
      const suite = openSuite(folder);
      const report = await checkSuite(oracle, suite, { ...options, signal, onProgress: countingCases(onStatus) });
      if (!view.offset) shown.set(suite.folder, progressSinceLastCheck(suite, report));
      const progress = shown.get(suite.folder);
      keepScore(suite.folder, report);
      return view.json
        ? jsonResult(report)
        : textResult(fitSections([formatCheck(report, { verbose, progress })], view));
    },
  };
}
