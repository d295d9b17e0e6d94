import { posix } from "node:path";
import type { FailureFacts } from "../compare/failure.js";
import type { AcceptReport, Failure } from "../contract/check.js";
import { shellQuote } from "../support/shell.js";
import { indent } from "./finding.js";
import { showLine } from "./output-text.js";
import { diffLines } from "./patch.js";

export function formatAccept({ suite, file, acceptance, diff }: AcceptReport): string {
  return [
    `accepted ${file}`,
    indent(diff, 4),
    `Wrote ${posix.join(suite, acceptance)}. A person must commit it, and give the gate --base HEAD.`,
  ].join("\n");
}

/** `suite` is the folder as the user would type it. */
export function describeAcceptanceProblem(facts: FailureFacts & { about: "acceptance" }, suite: string): Failure {
  const path = posix.join(suite, facts.acceptance);
  const accept = `dos-oracle accept ${shellQuote(suite)} ${shellQuote(facts.file)} --why TEXT`;
  if (facts.problem === "unreadable") {
    return { kind: "bad-acceptance", message: `${path} cannot be read. ${facts.error} Restore it, or run: ${accept}` };
  }
  const reason = `It was accepted because: ${showLine(facts.why)}`;
  if (facts.problem === "agrees") {
    const message = `The candidate agrees with the recording again. If that is meant, a person must delete ${path}.`;
    return { kind: "bad-acceptance", message: `${message}\n${reason}` };
  }
  const change = {
    "case-changed": "The case has changed since the candidate's answer was accepted.",
    "reference-changed": "The reference's answer has changed since the candidate's was accepted.",
    "answer-changed": "The candidate gives neither the recording nor the answer that was accepted.",
  }[facts.problem];
  return {
    kind: "candidate-differs",
    message: `${change} Undo the change, or have a person run: ${accept}\n${reason}`,
    ...(facts.problem === "answer-changed" && { diff: diffLines(...facts.texts, ["accepted", "candidate"]) }),
    cause: facts.problem === "answer-changed" ? "the answer that was accepted" : "to be accepted again",
  };
}
