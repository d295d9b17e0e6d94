import type { Pair } from "../calls/compare.js";
import type { RecordingProblem } from "../compare/failure.js";
import type { Failure } from "../contract/check.js";
import { correctionsSince, machineVersionOf } from "../contract/machine-versions.js";
import type { Provenance } from "../contract/transcript.js";
import { shellQuote } from "../support/shell.js";
import { diffLines } from "./patch.js";

const SHORT_HASH = 12;

/** `suite` is the folder as the user would type it. */
export function describeRecordingProblem(facts: RecordingProblem, suite: string): Failure {
  const [kind, message] = explain(facts, `dos-oracle record ${shellQuote(suite)}`);
  const [recorded, answered] = facts.texts;
  const diff = recorded === answered ? "" : diffLines(recorded, answered, ["recording", "reference"]);
  return { kind, message, ...(diff && { diff }) };
}

function explain(facts: RecordingProblem, record: string): [Failure["kind"], message: string] {
  const update = `${record} --update`;
  switch (facts.problem) {
    case "unreadable":
      return ["bad-recording", `The recording cannot be read. ${facts.error} Restore it, or replace it: ${update}`];
    case "missing":
      return ["no-recording", `The case has no recording. Make it: ${record}`];
    case "pictures":
      return [
        "no-recording",
        `A picture of the recording is missing or was changed: ${facts.pictures.join(", ")}. Make it again: ${record}`,
      ];
    case "other-image": {
      const [then, now] = facts.provenances.map(
        ({ image, imageSha256 }) => `${image} (${imageSha256.slice(0, SHORT_HASH)})`,
      );
      return [
        "other-image",
        `The reference ${now} is another image than the one recorded, ${then}. Import the recorded disks, or accept these: ${update}`,
      ];
    }
    case "case-changed":
      return ["case-changed", describeChange(facts.converted, record)];
    case "edited":
      return [
        "reference-differs",
        `The recording was edited: its text and its digest disagree. Restore it, or replace it: ${update}`,
      ];
    case "other-kit": {
      const [then, now] = facts.provenances;
      const kits = `The recording was made with ${then.kit ? `the kit ${then.kit}` : "no kit"}, and this answer with ${now.kit}.`;
      return facts.isOwnKit
        ? ["case-changed", `${kits} Undo the change to the case's "kit", or run: ${record}`]
        : ["reference-differs", `${kits} If the kit was edited, install dos-oracle again; else run: ${update}`];
    }
    case "other-machine":
      return ["machine-changed", describeMachineChange(facts.provenances, update)];
    case "other-answer":
      return [
        "reference-differs",
        `The reference no longer agrees with the recording. If that was edited, restore it; else run: ${update}`,
      ];
  }
}

function describeChange(converted: string[], record: string): string {
  if (converted.length === 0)
    return `The case has changed since it was recorded (itself, or its options, includes or fixtures). Undo that, or run: ${record}`;
  return (
    `The line ends of ${converted.join(" and ")}, which incbin takes byte for byte, have changed since the case was recorded. ` +
    `Git's core.autocrlf does that: put "* -text" in the suite's .gitattributes, delete the file and check it out again. ` +
    `If the change is meant, run: ${record}`
  );
}

function describeMachineChange([then, now]: Pair<Provenance>, update: string): string {
  const [from, to] = [machineVersionOf(then.machine), machineVersionOf(now.machine)];
  if (from === undefined || to === undefined || from === to) {
    const machines = `It was "${then.machine}", and is "${now.machine}".`;
    return `The answer differs, and so does the machine. ${machines} To accept the new answer, run: ${update}`;
  }
  if (from > to) {
    return (
      `The answer differs, and the recording is from a newer machine (version ${from}; this is version ${to}). ` +
      "Upgrade dos-oracle, on the server too if you ask one. Recording it again here could bring back a wrong answer."
    );
  }
  const corrections = correctionsSince(from);
  return [
    `The answer differs, and the recording is from an older machine (version ${from}; this is version ${to}).`,
    `Review the difference. To accept it, run this and commit the result: ${update}`,
    ...(corrections.length > 0 ? ["The newer machine corrects these:"] : []),
    ...corrections.map((correction) => `- ${correction}`),
  ].join("\n");
}
