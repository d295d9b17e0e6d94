import type { Batch, BatchAnswer } from "../../contract/batch.js";
import type { DosFile } from "../../contract/block.js";
import type { Machine } from "../../machine/machine.js";
import { linear } from "../../machine/registers.js";
import { sha256 } from "../../support/hash.js";
import { asBuffer } from "../../support/text.js";
import { returnAddress, type Call } from "../call-stack.js";
import type { Instrument } from "../events.js";
import { PSP } from "../psp.js";
import { launch } from "./index.js";
import type { LaunchContext } from "./launcher.js";
import { programOf, runProgram, terminateAddressOf, type ProgramEntry } from "./shell-less.js";

/** So much code before a call's return address tells the program's own call from the shell's. */
const COMPARED_BYTES = 16;

/** Leaves a launch at the program's first DOS call, or with no entry, after a run that never got there. */
class LaunchLeft extends Error {
  constructor(readonly entry?: ProgramEntry) {
    super("The launch of a batch has ended.");
  }
}

/** Starts the request's program in the way that it asks for, once, and runs each of the batch's in its place. */
export function launchBatch(context: LaunchContext, { programs, result }: Batch): BatchAnswer[] {
  const { machine, request, files, clock } = context;
  const program = programOf(context);
  const start = [request.launch, request.loadSegment, request.lines, sha256(program.bytes)];
  const key = JSON.stringify(["first call", clock, files.sha256, start]);
  const answer = (bytes: Uint8Array): BatchAnswer => {
    const entry = context.resume(key, () => runToFirstCall(context, program));
    machine.memory.write(linear(entry.psp, PSP.bytes), bytes);
    const { verdict, steps, output } = runProgram(context, entry);
    const [step] = steps;
    if (verdict || step?.exitCode !== 0 || step.termination !== "normal") return undefined;
    const length = machine.memory.word(linear(entry.psp, result.endPointer)) - result.start;
    if (length < 0) return undefined;
    // A copy of its own, as a message to another thread takes the whole buffer behind a view.
    return { output: Uint8Array.from(output), result: machine.memory.read(linear(entry.psp, result.start), length) };
  };
  try {
    return programs.map(answer);
  } catch (error) {
    if (error instanceof LaunchLeft) return programs.map(() => undefined);
    throw error;
  }
}

function runToFirstCall(context: LaunchContext, program: DosFile): ProgramEntry {
  const { machine, request } = context;
  const leave: Instrument = {
    from: "program",
    attach: ({ kernel }) => ({
      onCall(call) {
        if (!kernel || !isMadeBy(machine, call, program)) return;
        const psp = call.caller.cs;
        const terminateAddress = request.launch === "direct" ? undefined : terminateAddressOf(machine, psp);
        throw new LaunchLeft({ kernel, psp, terminateAddress, bootOutput: "" });
      },
    }),
    report: () => ({}),
  };
  try {
    launch({ ...context, instruments: [leave] });
  } catch (error) {
    if (error instanceof LaunchLeft && error.entry) return error.entry;
    throw error;
  }
  throw new LaunchLeft();
}

function isMadeBy({ memory }: Machine, call: Call, { bytes }: DosFile): boolean {
  const end = call.caller.ip - PSP.bytes;
  if (end < COMPARED_BYTES || end > bytes.length) return false;
  return memory.holds(returnAddress(call) - COMPARED_BYTES, asBuffer(bytes).subarray(end - COMPARED_BYTES, end));
}
