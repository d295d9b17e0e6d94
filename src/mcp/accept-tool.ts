import * as z from "zod";
import type { Oracle } from "../contract/oracle.js";
import { acceptCase, formatAccept } from "../suite/index.js";
import { textResult } from "./results.js";
import type { Tool } from "./tool.js";

const acceptShape = {
  suite: z.string().describe("Its folder."),
  case: z.string().describe("Its path there."),
  why: z.string().describe("The reason."),
};

/** For stdio alone: a suite is a folder of this host. */
export function acceptCaseTool(oracle: Oracle): Tool {
  return {
    name: "accept_case",
    title: "Accept a difference",
    description: "Pins the candidate's own answer to a suite's case. Use it only if a person asks.",
    shape: acceptShape,
    changesHost: true,
    async call(input: z.infer<z.ZodObject<typeof acceptShape>>, signal) {
      const { suite, case: name, why } = input;
      const { openSuite } = await import("../suite/build-and-check.js");
      const report = await acceptCase(oracle, openSuite(suite), name, { why, signal });
      return textResult(formatAccept(report));
    },
  };
}
