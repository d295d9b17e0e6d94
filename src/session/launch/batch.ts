import { PSP } from "../../calls/structures/psp.js";
import type { Batch, BatchAnswer, BatchEffects } from "../../contract/batch.js";
import type { DosFile } from "../../contract/block.js";
import type { Machine } from "../../machine/machine.js";
import { linear } from "../../machine/registers.js";
import { sha256 } from "../../support/hash.js";
import { asBuffer } from "../../support/text.js";
import { type Call } from "../call-stack.js";
import type { Instrument } from "../events.js";
import { forceJump } from "../forcing.js";
import { runLauncher } from "./index.js";
import type { LaunchContext, Run } from "./launcher.js";
import { programOf, runProgram, terminateAddressOf, type ProgramEntry } from "./shell-less.js";

/** So much code before a call's return address tells the program's own call from the shell's, or another program's. */
const COMPARED_BYTES = 16;

/** `callEnd` is the offset in the program's file to which its first DOS call returns. */
type FirstCall = ProgramEntry & { callEnd: number };

/** Starts the request's program in the way that it asks for, once, and runs each of the batch's in its place. */
export function launchBatch(context: LaunchContext, batch: Batch, createRecorder?: () => Instrument): BatchAnswer[] {
  const { programs, result, forced, withMarks = false } = batch;
  const { machine, request, files, clock } = context;
  const program = programOf(context);
  const start = [request.launch, request.loadSegment, request.lines, sha256(program.bytes)];
  const key = JSON.stringify(["first call", clock, files.sha256, start]);
  const answer = (bytes: Uint8Array, forbidsCompiler = false): BatchAnswer => {
    const entry = context.resume(key, () => runToFirstCall(context, program));
    if (!entry || !codeBefore(entry.callEnd, bytes).equals(codeBefore(entry.callEnd, program.bytes))) return undefined;
    machine.memory.write(linear(entry.psp, PSP.bytes), bytes);
    if (forced) forceJump(machine, forced);
    const { marks } = machine.processor;
    const recorder = createRecorder?.();
    const isEndedByDos = recorder !== undefined && (request.launch ?? "shell") === "shell";
    let run: ReturnType<typeof runProgram>;
    let log: Uint8Array | undefined;
    let hasGaps: boolean;
    try {
      Object.assign(marks, { isOn: withMarks, forbidsCompiler });
      run = runProgram(recorder ? { ...context, instruments: [recorder] } : context, entry, { isEndedByDos });
      ({ hasGaps } = marks);
    } finally {
      if (withMarks) log = marks.take();
    }
    const { verdict, steps, output } = run;
    const [step] = steps;
    if (verdict || step?.exitCode !== 0 || step.termination !== "normal") return undefined;
    const length = machine.memory.word(linear(entry.psp, result.endPointer)) - result.start;
    if (length < 0) return undefined;
    // A copy of its own, as a message to another thread takes the whole buffer behind a view.
    const given = {
      output: Uint8Array.from(output),
      result: machine.memory.read(linear(entry.psp, result.start), length),
      ...(recorder && { effects: effectsOf(run, recorder) }),
      ...(log && { marks: { log } }),
    };
    // Compiled code marks nothing, and without it the clock would differ. So the marks are those of a second run.
    return hasGaps ? { ...given, marks: answer(bytes, true)?.marks ?? given.marks } : given;
  };
  return programs.map((bytes) => answer(bytes));
}

function effectsOf(run: Run, recorder: Instrument): BatchEffects | undefined {
  recorder.report();
  run.flush?.();
  const { effects } = recorder.reportFlushed?.({ outcome: "completed", given: [] }) ?? {};
  return effects && { damage: effects.damage, openFiles: effects.openFiles };
}

/** Gives nothing if the run never gets there. */
function runToFirstCall(context: LaunchContext, program: DosFile): FirstCall | undefined {
  const { machine, request } = context;
  let entry: FirstCall | undefined;
  const untilFirstCall: Instrument = {
    from: "program",
    attach: (session) => ({
      onCall(call) {
        const { kernel } = session;
        if (!kernel || !isMadeBy(machine, call, program)) return;
        const psp = call.caller.cs;
        const terminateAddress = request.launch === "direct" ? undefined : terminateAddressOf(machine, psp);
        entry = { kernel, psp, terminateAddress, bootOutput: "", callEnd: call.caller.ip - PSP.bytes };
        session.abandon();
      },
    }),
    report: () => ({}),
  };
  runLauncher({ ...context, instruments: [untilFirstCall] });
  return entry;
}

function isMadeBy({ memory }: Machine, call: Call, { bytes }: DosFile): boolean {
  const end = call.caller.ip - PSP.bytes;
  if (end < COMPARED_BYTES || end > bytes.length) return false;
  return memory.holds(call.returnAddress - COMPARED_BYTES, codeBefore(end, bytes));
}

function codeBefore(end: number, bytes: Uint8Array): Buffer {
  return asBuffer(bytes).subarray(end - COMPARED_BYTES, end);
}
