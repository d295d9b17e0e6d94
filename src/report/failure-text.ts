import { posix } from "node:path";
import type { Setting } from "../calls/comparable.js";
import { recordOf } from "../compare/calls.js";
import type { FailureFacts } from "../compare/failure.js";
import type { Failure } from "../contract/check.js";
import { describeAcceptanceProblem } from "./acceptance-text.js";
import { callSection, titleOf, traceSections } from "./call-diff.js";
import { describeCause } from "./cause-text.js";
import { diagnosticLine } from "./diagnostic-line.js";
import { listNames } from "./finding.js";
import { showLine } from "./output-text.js";
import { differenceLines, formatPatch } from "./patch.js";
import { describeRecordingProblem } from "./recording-text.js";
import { describeShortfall, lastLines } from "./shortfall-text.js";
import { clobberLines } from "./trace-line.js";

export const EMPTY_SUITE = "The suite is empty, so it proves nothing. Add a case: an .asm, .bat, .com or .exe file.";

/** `suite` is the folder as the user would type it. With `traced`, the first call that differs at all is shown too. */
export function describeFailure(facts: FailureFacts, suite: string, traced?: Setting): Failure {
  switch (facts.about) {
    case "recording":
      return describeRecordingProblem(facts, suite);
    case "case": {
      const { message, diagnostics = [] } = facts.error;
      // The message tells of the first.
      const diff = diagnostics.length > 1 ? diagnostics.map(diagnosticLine).join("\n") : "";
      return { kind: "bad-case", message: `The case cannot be asked. ${message}`, ...(diff && { diff }) };
    }
    case "shortfall":
      return describeRun(facts, suite);
    case "caveats": {
      const opening =
        "The reference's run touched a gap of the emulator, so a real PC may answer otherwise. Change the case to avoid it.";
      const lines = facts.caveats.map(({ code, message }) => `Caveat ${code}: ${message}`);
      return { kind: "no-answer", message: [opening, ...lines].join("\n") };
    }
    case "masks":
      return { kind: "bad-case", message: describeIdleMasks(facts.masks) };
    case "acceptance":
      return describeAcceptanceProblem(facts, suite);
    case "orphan": {
      const what = facts.role === "options" ? "These options have" : `This ${facts.role} has`;
      return { kind: "no-case", message: `${what} no case. Bring the case back: none can be left out.` };
    }
    case "empty-suite":
      return { kind: "empty-suite", message: EMPTY_SUITE };
    case "no-answer":
      return describeNoAnswer(facts);
    case "answer":
      return describeAnswer(facts, traced);
  }
}

export function describeNoAnswer({ status, reason, outcome, notes }: FailureFacts & { about: "no-answer" }): Failure {
  const diff = notes && { diff: notes };
  if (status === "unused") return { kind: "candidate-unused", message: reason, ...diff };
  const [opening, cause] =
    status === "does-not-boot"
      ? [`The candidate does not boot${outcome ? ` (${outcome})` : ""}.`, "a candidate that boots"]
      : ["The candidate cannot be asked.", "what this candidate cannot be given"];
  return { kind: "candidate-differs", message: `${opening} ${reason}`.trimEnd(), ...diff, cause };
}

export function describeIdleMasks(masks: string[]): string {
  const list = listNames(masks.map((mask) => JSON.stringify(mask)));
  return `The masks leave nothing of the reference's answer to compare: ${list}. Cover only the text that may differ.`;
}

function describeRun(facts: FailureFacts & { about: "shortfall" }, suite: string): Failure {
  const { side, shortfall, name, outputBase64, screen } = facts;
  const diff = screen?.lines.join("\n").trimEnd() || lastLines(outputBase64);
  const text = {
    message: describeShortfall(shortfall, side, posix.join(suite, `${name}.case.json`)),
    ...(diff && { diff }),
  };
  if (side === "candidate") return { kind: "candidate-differs", ...text, cause: "a run that ends as required" };
  return { kind: shortfall.kind === "unmet" ? "unmet-requirement" : "no-answer", ...text };
}

function describeAnswer(
  { answers, differences, cause, clobberedAt, notes }: FailureFacts & { about: "answer" },
  traced?: Setting,
): Failure {
  const { detail } = answers[1];
  const sections = [
    // The message has the detail.
    ...differences.map((each) =>
      differenceLines(
        each.kind === "outcome" ? { ...each, values: [each.values[0], { outcome: each.values[1].outcome }] } : each,
      ),
    ),
    ...(cause.kind === "call" ? [callSection("the DOS call that causes it", cause.call, answers)] : []),
    clobberLines({ clobberedAt }).map((line) => `+${showLine(line)}`),
    ...(traced ? traceSections(answers, traced, cause.kind === "call" ? cause.call.index : undefined) : []),
  ];
  return {
    kind: "candidate-differs",
    message: `The candidate differs from the recording.${detail ? ` ${detail}` : ""}`,
    diff: [formatPatch(["recording", "candidate"], sections).trimEnd(), notes].filter(Boolean).join("\n"),
    cause: describeCause(cause),
    ...(cause.kind === "call" && { firstCall: titleOf(recordOf(cause.call)) }),
  };
}
