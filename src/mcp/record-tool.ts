import * as z from "zod";
import type { Oracle } from "../contract/oracle.js";
import { formatRecord, loadSuite, recordSuite } from "../suite/index.js";
import { filterArgument, suiteArgument } from "./arguments.js";
import { countingCases } from "./progress.js";
import { jsonResult, textResult } from "./results.js";
import type { Tool } from "./tool.js";
import { viewShape } from "./view.js";

const recordShape = {
  suite: suiteArgument,
  filter: filterArgument,
  json: viewShape.json,
};

/** For stdio alone. It has neither `update` nor `reference`: to replace an unchanged case's answer is for a person. */
export function recordSuiteTool(oracle: Oracle): Tool {
  return {
    name: "record_suite",
    title: "Record new cases",
    description:
      "Records what the reference DOS answers to each new or changed case of a suite, for check_suite to hold the " +
      "candidate to. First save the case in the suite's folder: NAME.asm, NAME.bat, or NAME.case.json with commands. " +
      "dos-oracle://docs/suite-format has the format.",
    shape: recordShape,
    changesHost: true,
    async call({ suite, filter, json }: z.infer<z.ZodObject<typeof recordShape>>, signal, report) {
      const recorded = await recordSuite(oracle, loadSuite(suite), {
        filter,
        signal,
        onProgress: countingCases(report),
      });
      // It is not cut: a second call, to read on, would find the cases recorded.
      const result = json ? jsonResult(recorded) : textResult(formatRecord(recorded));
      return { ...result, isError: !recorded.ok };
    },
  };
}
