import * as z from "zod";
import type { Oracle } from "../contract/oracle.js";
import { formatCoverage, measureCoverage } from "../suite/index.js";
import { jsonResult, textResult } from "./results.js";
import type { Tool } from "./tool.js";
import { fitSections, splitView, viewShape, type ViewArguments } from "./view.js";

const coverageShape = {
  suite: z.string().min(1).describe("The folder of an oracle.json."),
  maxChars: viewShape.maxChars,
  offset: viewShape.offset,
  json: viewShape.json,
};

/** For stdio alone: a suite is a folder of this host. */
export function coverageTool(oracle: Oracle): Tool {
  return {
    name: "coverage",
    title: "Measure a suite's coverage",
    description: "Builds a suite, and lists the code and DOS functions that no case runs.",
    shape: coverageShape,
    changesHost: true,
    async call(input: ViewArguments & z.infer<z.ZodObject<typeof coverageShape>>, signal) {
      const [view, { suite }] = splitView(input);
      const { openSuite } = await import("../suite/build-and-check.js");
      const report = await measureCoverage(oracle, openSuite(suite), { signal });
      return view.json ? jsonResult(report) : textResult(fitSections([formatCoverage(report)], view));
    },
  };
}
