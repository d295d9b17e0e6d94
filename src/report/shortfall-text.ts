import type { StepEnd } from "../compare/differences.js";
import type { Side } from "../compare/failure.js";
import { SET_UP_FAILED, type Shortfall } from "../compare/requirement.js";
import type { Requirement } from "../contract/check.js";
import { showOutput } from "./output-text.js";

const LAST_LINES = 5;
const LAST_BYTES = 400;

/** What is wrong with one side's run, and the next step. `options` is the path of the case's NAME.case.json. */
export function describeShortfall(shortfall: Shortfall, side: Side, options: string): string {
  const ifMeant = (requirement: Requirement): string =>
    `If that is meant, put "require": ${showRequirement(requirement)} in ${options}.`;
  switch (shortfall.kind) {
    case "cut-off": {
      const { outcome, detail = "" } = shortfall;
      return `The ${side}'s run was cut off (${outcome}), so it is no answer. ${detail}\n${ifMeant({ outcome })}`;
    }
    case "set-up-failed":
      return (
        `The probe's set-up failed on the ${side}, with exit code ${SET_UP_FAILED}, so its question was never asked. ` +
        `Mend the set-up.\n${ifMeant({ exitCode: SET_UP_FAILED })}`
      );
    case "unmet": {
      const { requirement, outcome, detail = "", end } = shortfall;
      const { exitCode = null, termination } = end ?? {};
      const isExit = outcome === "completed" && exitCode !== null && termination === "normal";
      const ending = outcome === "completed" ? describeEnd(end) : `ends as ${outcome}`;
      const fact = `The case requires ${showRequirement(requirement)}, but the ${side}'s run ${ending}. ${detail}`;
      return `${fact.trimEnd()}\n${ifMeant(isExit ? { exitCode } : { outcome })}`;
    }
  }
}

/** The end of a run's output, which mostly says what went wrong. */
export function lastLines(outputBase64: string): string {
  const output = showOutput(Buffer.from(outputBase64, "base64").subarray(-LAST_BYTES));
  return output.trimEnd().split("\n").slice(-LAST_LINES).join("\n");
}

function showRequirement(requirement: Requirement): string {
  const entries = Object.entries(requirement).map(([key, value]) => `"${key}": ${JSON.stringify(value)}`);
  return `{ ${entries.join(", ")} }`;
}

function describeEnd(end: StepEnd | undefined): string {
  if (!end || end.exitCode === null) return "completes with no exit code";
  return `ends with exit code ${end.exitCode}${end.termination === "normal" ? "" : ` (${end.termination})`}`;
}
