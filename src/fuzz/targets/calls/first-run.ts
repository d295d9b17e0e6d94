import { refusal } from "../../../contract/errors.js";
import { describeNoAnswer } from "../../../report/failure-text.js";
import { withoutAnswer } from "../../../suite/check-candidate.js";
import type { Sides } from "./run/sides.js";
import { confirm, runProbe } from "../confirm.js";
import type { Opening, OpenTarget } from "../kind.js";

const PROBE = `; Can a program set two vectors, read the date and the extended error, print a line and exit?
%include "probe.inc"

        dos 2524h, dx=handler
        dos 2523h, dx=handler
        dos 2Ah
        dos 59h, bx=0
        say "done"
        finish
handler: iret
`;

/**
 * Makes sure that the candidate survives the calls that the interpreter itself makes. If not, that is the one
 * finding. A candidate that never gets as far as running a program is an error. One whose own code has no part in
 * that, such as a utility, is unfit.
 */
export async function checkFirstRun(sides: Sides): Promise<Exclude<Opening, OpenTarget> | undefined> {
  const { pair } = sides;
  const run = await sides.run({ steps: [{ kind: "call", fn: 0x59, args: { BX: 0 } }] }, { isStandalone: true });
  const unused = pair.candidate.whyUnused?.({ isWhole: false });
  if (unused !== undefined) return { unfit: unused };
  if (run && run.logs.every(({ ending }) => ending === undefined)) return undefined;
  const confirmed = await confirm(pair, { source: PROBE });
  if (typeof confirmed === "object") {
    const title = "A program that only prints a line does not run as it should";
    return { blocker: { title, name: "plain-program", cause: "No program runs", ...confirmed, alsoIn: [] } };
  }
  const [transcript, reply] = await runProbe(pair, { source: PROBE });
  if (transcript.outcome !== "completed") throw refusal(`The reference cannot run a program. ${transcript.detail}`);
  if (reply.status === "answered")
    throw refusal("The fuzzer's interpreter does not finish on one side, though a small probe does.");
  const { message, diff } = describeNoAnswer(withoutAnswer(reply));
  throw refusal([message, diff].filter(Boolean).join("\n"));
}
