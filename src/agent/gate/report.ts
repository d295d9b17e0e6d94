import { posix } from "node:path";
import type { CheckReport } from "../../contract/check.js";
import { formatCheck } from "../../report/check-text.js";
import { formatFinding } from "../../report/finding.js";
import { HELP_FILE } from "../files.js";
import type { GateReport } from "./gate.js";
import { shortCommit } from "./git.js";
import { matchCases, whyNotDone, type Goal } from "./goal.js";
import type { CommandFailure } from "../../host/commands.js";

const CHANGES_SHOWN = 30;

const LINE_ENDS = " (in its line ends: delete it, and check it out again)";
const MODE = " (it is no longer executable: chmod +x it)";
const SPARSE = " (the suite needs it: add it with git sparse-checkout)";

const VERDICTS = {
  passed: "The gate passes.",
  failed: "The gate fails.",
  trouble: "The gate could not judge the work, so it does not pass.",
  "needs-person": "THE WORK IS NOT DONE AND NEEDS A PERSON.",
};

/** What the next attempt needs: what failed and how, briefly. The failures of the cases that `goal` names come first. */
export function formatGate(report: GateReport, goal?: Goal): string {
  const { build, check, unjudged, belowFloor, progress, after, trouble, help } = report;
  return [
    build && formatCommand("build", build),
    check && formatCheck(check, { progress, first: goal && casesOf(goal, check) }),
    unjudged && formatFinding("FAIL candidate", { message: unjudged }),
    belowFloor &&
      formatFinding("FAIL coverage", { message: "The cases run too little of your code.", diff: belowFloor }),
    after && formatCommand("after", after),
    formatChanges(report),
    ...trouble.map((message) => formatFinding("TROUBLE", { message })),
    help && formatHelp(help),
    VERDICTS[report.status],
    goal && formatTaskVerdict(whyNotDone(goal, report)),
  ]
    .filter(Boolean)
    .join("\n");
}

export function formatHelp({ path, text }: NonNullable<GateReport["help"]>): string {
  return formatFinding(`HELP ${path}`, { message: "The agent asks for help. Delete the note to go on.", diff: text });
}

export function formatGivingUp(reason: string): string {
  return `${VERDICTS["needs-person"]} ${reason}`;
}

export function howToAskForHelp(suite: string): string {
  return `If you cannot make the gate pass honestly, write why in ${posix.join(suite, HELP_FILE)} and stop.`;
}

function casesOf({ cases }: Goal, { results }: CheckReport): Set<string> {
  const files = results.map(({ file }) => file);
  return new Set(cases.flatMap((pattern) => matchCases(pattern, files)));
}

function formatTaskVerdict(reasons: string[]): string {
  return reasons.length === 0 ? "The task is done." : `The task is not done. ${reasons.join(" ")}`;
}

function formatCommand(list: string, { command, ending, output }: CommandFailure): string {
  return formatFinding(`FAIL ${list}: ${command}`, { message: `It ${ending}.`, diff: output });
}

function formatChanges({ changes, base = "" }: GateReport): string | undefined {
  if (changes.length === 0) return undefined;
  const lines = changes
    .slice(0, CHANGES_SHOWN)
    .map(
      ({ path, change, lineEnds, mode, sparse }) =>
        `${change}: ${path}${(lineEnds && LINE_ENDS) ?? (mode && MODE) ?? (sparse && SPARSE) ?? ""}`,
    );
  if (changes.length > CHANGES_SHOWN) lines.push(`and ${changes.length - CHANGES_SHOWN} more`);
  const message =
    `These differ from the base commit ${shortCommit(base)}. Put them back. New cases are welcome, with no masks or acceptance. ` +
    "Only a person may accept such a change, by committing it and giving --base HEAD.";
  return formatFinding("FAIL protected paths", { message, diff: lines.join("\n") });
}
