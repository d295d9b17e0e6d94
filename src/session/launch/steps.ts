import { LIMITS } from "../../contract/limits.js";
import type { Checkpoint, Step } from "../../contract/transcript.js";
import { decodeOutput } from "../../support/text.js";
import { withExceptions, type ExceptionsSeen } from "../exceptions.js";
import { DosCalls } from "../setup/dos-calls.js";
import { GET_EXIT_CODE } from "../processes.js";
import type { End } from "../control.js";
import type { Session } from "../session.js";
import type { TimeLimit } from "./time-limit.js";
import { describeException, verdictOf, withUnmetWait, type Verdict } from "../verdict.js";

/** What a launcher did. With no verdict, it completed. */
export interface Steps {
  steps: Step[];
  verdict?: Verdict;
  elapsedMs?: number;
  checkpoints?: Checkpoint[];
}

/** How far the lines have got. `open` is of the one that is running. */
export interface StepProgress {
  steps: Step[];
  open?: { outputStart: number; exceptions: ExceptionsSeen };
}

/** Has `act` run each line in turn, until one does not come to its end. It keeps `progress`, and goes on from there. */
export function runSteps(
  session: Session,
  limit: TimeLimit,
  lines: string[],
  act: (line: string, index: number) => End,
  progress: StepProgress = { steps: [] },
): Steps {
  const { output, processes } = session;
  const { steps } = progress;
  for (const [index, command] of [...lines.entries()].slice(steps.length)) {
    if (!progress.open) {
      processes.beginLine();
      session.emit((observer) => observer.onStep?.(index));
    }
    const { outputStart: start, exceptions } = (progress.open ??= { outputStart: output.length, exceptions: {} });
    const { end, isOver, ...ending } = withExceptions(
      session,
      () => {
        let end = act(command, index);
        if (output.length > LIMITS.outputBytes) [end, output.length] = ["output-limit", LIMITS.outputBytes];
        return { end, isOver: end === "prompt" || end === "exited" };
      },
      exceptions,
    );
    progress.open = undefined;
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
    const keysLeft = input.script.unmetWait ? 0 : input.keysLeft;
    return resultOf(session, limit, steps, verdictOf(session, { end, limitMs, exception, keysLeft }));
  }
  noteUnusedChanges(session, limit);
  limit.input.script.finish();
  return resultOf(session, limit, steps);
}

function resultOf(session: Session, limit: TimeLimit, steps: Step[], ending?: Verdict): Steps {
  const { unmetWait, state } = limit.input.script;
  const verdict = unmetWait ? withUnmetWait(session, unmetWait, ending) : ending;
  const { checkpoints } = state;
  return {
    steps,
    elapsedMs: limit.elapsedMs,
    ...(verdict && { verdict }),
    ...(checkpoints.length > 0 && { checkpoints }),
  };
}

function noteUnusedChanges({ machine }: Session, { input }: TimeLimit): void {
  const count = input.diskChangesLeft;
  if (count === 0) return;
  const changes = count === 1 ? "change" : `${count} changes`;
  const message = `The last ${changes} of disk in "input" did not happen: a disk is changed only when the guest waits for a key. Put the change before the key that answers a PAUSE.`;
  machine.processor.noteCaveat({ code: "disk-change-unused", message });
}
