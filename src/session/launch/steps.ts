import { LIMITS } from "../../contract/limits.js";
import type { Step } from "../../contract/transcript.js";
import { decodeOutput } from "../../support/text.js";
import { withExceptions } from "../exceptions.js";
import { DosCalls } from "../setup/dos-calls.js";
import { GET_EXIT_CODE } from "../processes.js";
import type { End } from "../control.js";
import type { Session } from "../session.js";
import type { TimeLimit } from "./time-limit.js";
import { describeException, verdictOf, type Verdict } from "../verdict.js";

/** What a launcher did. With no verdict, it completed. */
export interface Steps {
  steps: Step[];
  verdict?: Verdict;
}

/** Has `act` run each line in turn, until one does not come to its end. */
export function runSteps(
  session: Session,
  limit: TimeLimit,
  lines: string[],
  act: (line: string, index: number) => End,
): Steps {
  const { output, processes } = session;
  const steps: Step[] = [];
  for (const [index, command] of lines.entries()) {
    const start = output.length;
    processes.beginLine();
    session.emit((observer) => observer.onStep?.(index));
    const { end, isOver, ...ending } = withExceptions(session, () => {
      let end = act(command, index);
      if (output.length > LIMITS.outputBytes) [end, output.length] = ["output-limit", LIMITS.outputBytes];
      return { end, isOver: end === "prompt" || end === "exited" };
    });
    const exception = describeException(ending.exception);
    if (isOver && processes.isExitUnknown) new DosCalls(session).call({ ax: GET_EXIT_CODE });
    const { stdout, stderr } = output.streams(start);
    steps.push({
      command,
      output: decodeOutput(output.bytes(start)),
      stdout: decodeOutput(stdout),
      stderr: decodeOutput(stderr),
      ...processes.exit,
      ...(exception && { exception }),
    });
    if (isOver) continue;
    const { limitMs, input } = limit;
    return { steps, verdict: verdictOf(session, { end, limitMs, exception, keysLeft: input.keysLeft }) };
  }
  noteUnusedChanges(session, limit);
  return { steps };
}

function noteUnusedChanges({ machine }: Session, { input }: TimeLimit): void {
  const count = input.diskChangesLeft;
  if (count === 0) return;
  const changes = count === 1 ? "change" : `${count} changes`;
  const message = `The last ${changes} of disk in "input" did not happen: a disk is changed only when the guest waits for a key. Put the change before the key that answers a PAUSE.`;
  machine.processor.noteCaveat({ code: "disk-change-unused", message });
}
