import * as z from "zod";
import type { Oracle } from "../contract/oracle.js";
import { checkSuite, formatCheck, loadSuite } from "../suite/index.js";
import { jsonResult, textResult } from "./results.js";
import type { Tool } from "./tool.js";
import { fitSections, splitView, viewShape, type ViewArguments } from "./view.js";

/** Of failures that differ from each other. The rest are named. */
const FAILURES_IN_FULL = 10;

const checkShape = {
  suite: z.string().min(1).describe("The folder of an oracle.json."),
  filter: z.string().optional().describe("Only the cases with this in their path."),
  trace: z.boolean().optional().describe("Show each failure's first differing DOS call."),
  maxChars: viewShape.maxChars,
  offset: viewShape.offset,
  json: viewShape.json,
};

/** For stdio alone: a suite is a folder of this host. */
export function checkSuiteTool(oracle: Oracle): Tool {
  return {
    name: "check_suite",
    title: "Check a suite",
    description:
      "Asks every case of a suite, and gives the score and how the candidate's answers differ from the recordings. " +
      "It does not build the candidate: do that first.",
    shape: checkShape,
    runsHostProgram: true,
    async call(input: ViewArguments & z.infer<z.ZodObject<typeof checkShape>>, signal) {
      const [view, { suite, ...options }] = splitView(input);
      const report = await checkSuite(oracle, loadSuite(suite), { ...options, signal });
      return view.json ? jsonResult(report) : textResult(fitSections([formatCheck(report, FAILURES_IN_FULL)], view));
    },
  };
}
