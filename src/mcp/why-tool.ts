import * as z from "zod";
import type { Oracle } from "../contract/oracle.js";
import { formatWhy, why } from "../explain/index.js";
import { caseArgument, suiteArgument } from "./arguments.js";
import { jsonResult, textResult } from "./results.js";
import type { Tool } from "./tool.js";
import { viewShape } from "./view.js";

const whyShape = {
  suite: suiteArgument,
  case: caseArgument,
  record: z.boolean().optional().describe("Add that probe to the suite, with the reference's answer."),
  json: viewShape.json,
};

/** For stdio alone: a suite is a folder of this host. */
export function whyTool(oracle: Oracle): Tool {
  return {
    name: "why",
    title: "Explain a failing case",
    description: "Finds the DOS call that makes a suite's case fail, and a small probe that shows it.",
    shape: whyShape,
    changesHost: true,
    async call({ suite, case: name, record, json }: z.infer<z.ZodObject<typeof whyShape>>, signal) {
      const { openSuite } = await import("../suite/build-and-check.js");
      const report = await why(oracle, openSuite(suite), name, { record, signal });
      return json ? jsonResult(report) : textResult(formatWhy(report));
    },
  };
}
