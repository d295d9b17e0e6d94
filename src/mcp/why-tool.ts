import * as z from "zod";
import type { Oracle } from "../contract/oracle.js";
import { formatWhy, why } from "../explain/index.js";
import { jsonResult, textResult } from "./results.js";
import type { Tool } from "./tool.js";
import { viewShape } from "./view.js";

const whyShape = {
  suite: z.string().min(1).describe("Its folder."),
  case: z.string().min(1).describe("Its path there."),
  record: z.boolean().optional().describe("Add the probe to the suite."),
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
