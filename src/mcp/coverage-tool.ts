import type * as z from "zod";
import type { Oracle } from "../contract/oracle.js";
import { formatCoverage, measureCoverage } from "../suite/index.js";
import { suiteArgument } from "./arguments.js";
import { countingCases } from "./progress.js";
import { jsonResult, textResult } from "./results.js";
import type { Tool } from "./tool.js";
import { fitSections, splitView, viewShape, type ViewArguments } from "./view.js";

const coverageShape = {
  suite: suiteArgument,
  maxChars: viewShape.maxChars,
  offset: viewShape.offset,
  json: viewShape.json,
};

/** For stdio alone: a suite is a folder of this host. */
export function coverageTool(oracle: Oracle): Tool {
  return {
    name: "coverage",
    title: "Measure a suite's coverage",
    description:
      "Builds a suite's candidate (the DOS under test), and lists its source lines and the DOS functions that no case runs.",
    shape: coverageShape,
    changesHost: true,
    async call(input: ViewArguments & z.infer<z.ZodObject<typeof coverageShape>>, signal, onStatus) {
      const [view, { suite }] = splitView(input);
      const { openSuite } = await import("../suite/build-and-check.js");
      const report = await measureCoverage(oracle, openSuite(suite), { signal, onProgress: countingCases(onStatus) });
      return view.json ? jsonResult(report) : textResult(fitSections([formatCoverage(report)], view));
    },
  };
}
