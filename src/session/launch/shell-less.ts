import { CLOSED_HANDLE, HANDLES_IN_PSP, PSP, PSP_SIGNATURE } from "../../calls/structures/psp.js";
import type { DosFile } from "../../contract/block.js";
import { OracleError } from "../../contract/errors.js";
import type { Machine } from "../../machine/machine.js";
import { linear } from "../../machine/registers.js";
import { isExec, pushFrame, type Call } from "../call-stack.js";
import { fileOfHandle } from "../handles.js";
import type { KernelFacts } from "../kernel-facts.js";
import { Input } from "../keyboard/input.js";
import { DosCalls } from "../setup/dos-calls.js";
import { sendSerialInput } from "./serial-input.js";
import { exitRequestedBy } from "../processes.js";
import type { Control, End } from "../control.js";
import { Session } from "../session.js";
import { runSteps } from "./steps.js";
import { TimeLimit } from "./time-limit.js";
import { rewindClock, setBiosDate, startTimeOf } from "../setup/clock.js";
import type { DiskEdit, LaunchContext, Run } from "./launcher.js";

/** A machine that is about to run a program's first instruction. */
export interface ProgramEntry {
  kernel: KernelFacts;
  bootOutput: string;
  /** The segment of the program's PSP. */
  psp: number;
  /** Where DOS goes on when it ends the program itself, as for Ctrl-C. */
  terminateAddress?: number;
}

export const SEGMENT_BYTES = 0x10000;

const CALL = { flush: 0x0d00, close: 0x3e00 };
const STANDARD_HANDLES = [0, 1, 2, 3, 4];
const MAX_HANDLES = 256;
const FLUSH_LIMIT_MS = 1000;

/** The request's program. The contract refuses these launches without one. */
export function programOf({ request }: LaunchContext): DosFile {
  if (!request.program) throw new OracleError("internal", "A launch with no shell was given no program.");
  return request.program;
}

/**
 * Like `powerOn`, on the request's day, since a kernel takes its date from the BIOS as it boots. The time is noon, as
 * some kernels take 00:00:00 to mean that there is no clock.
 */
export function powerOnThatDay(context: LaunchContext, edit?: DiskEdit): boolean {
  if (!context.powerOn(edit)) return false;
  setBiosDate(context.machine, context.clock);
  rewindClock(context.machine, startTimeOf(context.clock.replace(/T.*/, "T12:00:00")));
  return true;
}

/** Goes on at CS:IP through an IRET, which also sets the flags. */
export function jumpWithFlags(machine: Machine, cs: number, ip: number, flags: number): void {
  pushFrame(machine, cs, ip, flags);
  machine.returnFromInterrupt();
}

/** Gives nothing if the kernel has made no PSP there, or has left that field empty. */
export function terminateAddressOf({ memory }: Machine, psp: number): number | undefined {
  const isPsp = memory.word(linear(psp, 0)) === PSP_SIGNATURE;
  return (isPsp && memory.pointer(linear(psp, PSP.terminateAddress))) || undefined;
}

/** Runs the program until it asks to end. DOS gets that call only with `isEndedByDos`, which needs a parent. */
export function runProgram(context: LaunchContext, entry: ProgramEntry, { isEndedByDos = false } = {}): Run {
  const { machine, request, instruments } = context;
  const { kernel, psp, terminateAddress } = entry;
  machine.display.clear();
  machine.processor.takeException();
  rewindClock(machine, startTimeOf(context.clock));
  sendSerialInput(machine, request);
  if (terminateAddress !== undefined) machine.processor.addBreakpoint(terminateAddress);

  const goesOn = isEndedByDos && terminateAddress !== undefined;
  const standardFiles = STANDARD_HANDLES.map((handle) => fileOfHandle(machine.memory, psp, handle));
  const session = new Session(machine, { kernel, instruments });
  const limit = new TimeLimit(session, request.timeLimitMs, new Input(session, request.input));
  const steps = runSteps(session, limit, request.lines, () => {
    session.processes.startRoot(programOf(context).path, [memoryOf(machine, psp)]);
    return limit.run(untilExit(session, entry, goesOn));
  });
  const flush = (): void => {
    const dos = new DosCalls(session, FLUSH_LIMIT_MS);
    // DOS would have closed them, had it ended the program.
    for (const bx of goesOn ? [] : ownHandles(machine, psp, standardFiles)) dos.call({ ax: CALL.close, bx });
    dos.call({ ax: CALL.flush });
  };
  return { ...steps, machine, output: session.output.bytes(), bootOutput: entry.bootOutput, flush };
}

/** The handles that may stand for a file. A standard one does if the program has redirected it. */
function ownHandles({ memory }: Machine, psp: number, standardFiles: (number | undefined)[]): number[] {
  return [...Array(MAX_HANDLES).keys()].filter((handle) => {
    const file = fileOfHandle(memory, psp, handle);
    if (handle < standardFiles.length) return file !== standardFiles[handle];
    return handle < HANDLES_IN_PSP || (file !== undefined && file !== CLOSED_HANDLE);
  });
}

function untilExit(session: Session, { psp, terminateAddress }: ProgramEntry, isEndedByDos: boolean): Control {
  const { processes, handles, calls } = session;
  const isRoot = (): boolean => !calls.open.some(isExec) && (handles.currentPsp ?? psp) === psp;
  const stopBefore = (call: Call): End | undefined => {
    const exit = exitRequestedBy(call);
    if (!exit || !isRoot()) return undefined;
    if (terminateAddress !== undefined && !processes.isRootsOwn(call)) return undefined;
    processes.endRoot(exit);
    return "exited";
  };
  const stopAt = (address: number): End | undefined => {
    if (address !== terminateAddress || calls.open.some(isExec)) return undefined;
    processes.endRoot();
    enterFrame(session.machine);
    return "exited";
  };
  return { ...(!isEndedByDos && { stopBefore }), ...(terminateAddress !== undefined && { stopAt }) };
}

/** Makes the place look like the entry of a handler, which is where the oracle can call DOS. */
function enterFrame(machine: Machine): void {
  const { cs, ip, flags } = machine.registers;
  jumpWithFlags(machine, cs, ip, flags);
}

function memoryOf({ memory }: Machine, psp: number): { start: number; end: number } {
  const start = linear(psp, 0);
  const top = memory.word(start) === PSP_SIGNATURE ? linear(memory.word(start + PSP.memoryTop), 0) : 0;
  return { start, end: Math.max(top, start + SEGMENT_BYTES) };
}
