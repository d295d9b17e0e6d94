import type { Finding } from "../contract/fuzz.js";
import type { Candidate } from "../suite/candidates/candidate.js";
import { failureToAnswer } from "../suite/check-candidate.js";
import { refusal } from "../suite/errors.js";
import { confirm } from "./probe/finding.js";
import type { Sides } from "./run/sides.js";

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
 * Makes sure that the candidate survives the calls that the interpreter itself makes. If not, that is the one finding. A candidate that never
 * gets as far as running a program, or whose own code has no part in it, is an error.
 */
export async function checkFirstRun(sides: Sides, candidate: Candidate): Promise<Finding[]> {
  const run = await sides.run({ steps: [{ kind: "call", fn: 0x59, args: { BX: 0 } }] }, { isWhole: true });
  const unused = candidate.whyUnused();
  if (unused !== undefined) throw refusal(unused);
  if (run && run.logs.every(({ ending }) => ending === undefined)) return [];
  const confirmed = await confirm(sides, PROBE);
  if (confirmed)
    return [
      {
        title: "A program that only prints a line does not run as it should",
        name: "plain-program",
        ...confirmed,
        alsoIn: [],
      },
    ];
  const [transcript, reply] = await sides.runProbe(PROBE);
  if (transcript.outcome !== "completed") throw refusal(`The reference cannot run a program. ${transcript.detail}`);
  if (reply.status === "answered")
    throw refusal("The fuzzer's interpreter does not finish on one side, though a small probe does.");
  const { message, diff } = failureToAnswer(reply);
  throw refusal([message, diff].filter(Boolean).join("\n"));
}
