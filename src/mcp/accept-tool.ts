import * as z from "zod";
import type { Oracle } from "../contract/oracle.js";
import { acceptCase, formatAccept } from "../suite/index.js";
import { shellQuote } from "../support/shell.js";
import { caseArgument, suiteArgument } from "./arguments.js";
import { textResult } from "./results.js";
import type { Tool } from "./tool.js";

const acceptShape = {
  suite: suiteArgument,
  case: caseArgument,
  why: z.string().describe("Why the candidate differs on purpose."),
};

type Input = z.infer<z.ZodObject<typeof acceptShape>>;

/** For stdio alone. It makes a failing case pass with no change to the candidate, so a person must agree to each call. */
export function acceptCaseTool(oracle: Oracle): Tool {
  return {
    name: "accept_case",
    title: "Accept a difference",
    description:
      "Pins the candidate's own answer to a suite's case, as a difference on purpose. A person is asked to agree first.",
    shape: acceptShape,
    changesHost: true,
    consent: ({ suite, case: name, why }: Input) => ({
      question: `Let ${name} of the suite ${suite} pass, though it differs from the reference? The reason given: ${why}`,
      otherwise:
        "No person agreed, so nothing was accepted. Make the case pass, or ask a person to run: " +
        `dos-oracle accept ${shellQuote(suite)} ${shellQuote(name)} --why ${shellQuote(why)}`,
    }),
    async call(input: Input, signal) {
      const { suite, case: name, why } = input;
      const { openSuite } = await import("../suite/build-and-check.js");
      const report = await acceptCase(oracle, openSuite(suite), name, { why, signal });
      return textResult(formatAccept(report));
    },
  };
}
