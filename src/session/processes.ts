import type { Step } from "../contract/transcript.js";
import { FLAG, linear } from "../machine/registers.js";
import { DOS, STAY_RESIDENT, TERMINATE, callSite, isExec, pathOf, type Call } from "./call-stack.js";
import type { Guest } from "./guest.js";
import { contains, memoryBlocks, type Block } from "./memory-blocks.js";

export type Exit = Pick<Step, "exitCode" | "termination">;

/** A program that DOS was asked to run, or that a launcher started itself. */
export interface Process {
  path: string;
  /** The call that started it, if one did. */
  exec?: Call;
  /** The code that made that call, the path and the command tail. */
  signature: string;
  /** What was free when it started. Calls from anywhere else are the kernel's, a shell's or a resident program's. */
  memory: Pick<Block, "start" | "end">[];
}

export interface ProcessObserver {
  /** Runs before DOS gets the EXEC, or with no shell, before the program's first instruction. */
  onProgramStart?(process: Process): void;
  /** Runs before DOS gets the call with which a program asks to end. */
  onProgramExit?(process: Process, exit: Exit): void;
  /** Runs when its parent has control again, however it ended, and also if it could not be loaded. */
  onProgramEnd?(process: Process): void;
}

export interface ProcessesState {
  exit: Exit;
  /** `exitBefore` is that of the line as a program began that was started for it. */
  started: { process: Process; exitBefore?: Exit }[];
  depth: number;
  leaving?: { process: Process; exit: Exit };
  isExitUnknown: boolean;
}

type Emit = (send: (observer: ProcessObserver) => void) => void;

export const GET_EXIT_CODE = 0x4d00;

const SERVICE = { terminate: 0x00, stayResident: 0x31, exit: 0x4c };
const TERMINATIONS = ["normal", "ctrl-c", "critical-error", "resident"] as const;
const NO_EXIT: Exit = { exitCode: null, termination: null };
/** The offset of the command tail's pointer in EXEC's parameter block. */
const TAIL_POINTER = 2;

/** The exit that a call asks for, if it is one that ends a program. */
export function exitRequestedBy({ vector, service, registers }: Call): Exit | undefined {
  if (vector === TERMINATE) return { exitCode: 0, termination: "normal" };
  if (vector === STAY_RESIDENT) return { exitCode: 0, termination: "resident" };
  if (vector !== DOS) return undefined;
  if (service === SERVICE.terminate) return { exitCode: 0, termination: "normal" };
  if (service === SERVICE.exit) return { exitCode: registers.ax & 0xff, termination: "normal" };
  return service === SERVICE.stayResident ? { exitCode: registers.ax & 0xff, termination: "resident" } : undefined;
}

/**
 * Follows programs from their EXEC to their end. The exit code is read from AL at the call with which a program ends
 * itself. If DOS ends it, as for Ctrl-C, or a hook of that call may have changed it, only DOS knows the code, and it is
 * taken from the next AH=4Dh.
 */
export class Processes {
  /** How the last program that was started for the current line has ended. */
  exit = NO_EXIT;
  readonly #guest: Guest;
  readonly #emit: Emit;
  readonly #shellExec: string | undefined;
  #byExec = new WeakMap<Call, Process>();
  readonly #exitsBefore = new WeakMap<Process, Exit>();
  #root: Process | undefined;
  /** How many further shells were open when the line was typed. */
  #depth = 0;
  #leaving: { process: Process; exit: Exit } | undefined;
  #isExitUnknown = false;

  constructor(guest: Guest, shellExec: string | undefined, emit: Emit) {
    this.#guest = guest;
    this.#emit = emit;
    this.#shellExec = shellExec;
  }

  /** Each is the parent of the next. A shell that loads itself again is not among them. */
  get open(): Process[] {
    const started = this.#guest.calls.execs.flatMap((call) => this.#byExec.get(call) ?? []);
    return this.#root ? [this.#root, ...started] : started;
  }

  /** The program that was started for the current line, while it runs. */
  get running(): Process | undefined {
    return this.open[this.#depth];
  }

  /** The program of the current line, and those that it has started in turn. */
  get startedByLine(): Process[] {
    return this.open.slice(this.#depth);
  }

  /** Whether the line's program has ended, and DOS has not yet been asked how. */
  get isExitUnknown(): boolean {
    return this.#isExitUnknown;
  }

  /** Whether the running program, or a child of it, made the call. */
  isProgramCall(call: Call): boolean {
    const { running } = this;
    const isForcedEnd = call.isRestart === true && exitRequestedBy(call) !== undefined;
    return running !== undefined && call !== running.exec && !isForcedEnd && holds(running, call);
  }

  beginLine(): void {
    this.exit = NO_EXIT;
    this.#isExitUnknown = false;
    this.#depth = this.open.length;
  }

  /** Under a shell. */
  save(): ProcessesState {
    const started = this.open.map((process) => ({ process, exitBefore: this.#exitsBefore.get(process) }));
    return { exit: this.exit, started, depth: this.#depth, leaving: this.#leaving, isExitUnknown: this.#isExitUnknown };
  }

  /** Their calls must be open. Observers are told of each start again. */
  restore(state: ProcessesState): void {
    for (const { process, exitBefore } of state.started) {
      this.#byExec.set(process.exec!, process);
      this.#watch(process, process.exec!, exitBefore);
    }
    ({ exit: this.exit, depth: this.#depth, leaving: this.#leaving, isExitUnknown: this.#isExitUnknown } = state);
  }

  /** Follows a program that no shell has started. */
  startRoot(path: string, memory: Process["memory"]): Process {
    const root = (this.#root = { path, signature: "", memory });
    this.#emit((observer) => observer.onProgramStart?.(root));
    return root;
  }

  /** Takes the programs that are open to be the shell and what started it, which no line is waiting for. */
  forgetOpen(): void {
    this.#byExec = new WeakMap();
  }

  /** Whether a call to end comes from the root program in the ordinary way, and not from DOS or from a handler. */
  isRootsOwn(call: Call): boolean {
    return this.#root !== undefined && holds(this.#root, call) && this.#guest.calls.open.length === 0;
  }

  /** With no `exit`, DOS has ended it. */
  endRoot(exit?: Exit): void {
    const root = this.#root;
    this.exit = exit ?? NO_EXIT;
    this.#isExitUnknown = !exit;
    if (root) this.#emit((observer) => (exit ? observer.onProgramExit?.(root, exit) : observer.onProgramEnd?.(root)));
  }

  onCall(call: Call): void {
    if (this.#leaving && holds(this.#leaving.process, call)) this.#leaving = undefined;
    const exit = exitRequestedBy(call);
    if (exit) this.#noteExit(call, exit);
    else if (isExec(call)) this.#noteExec(call);
    else if (this.#isExitUnknown && call.service === GET_EXIT_CODE >> 8) this.#readExitCode(call);
  }

  #noteExec(exec: Call): void {
    const { machine, kernel } = this.#guest;
    const { memory } = machine;
    const [path, site] = [pathOf(machine, exec), callSite(machine, exec)];
    const tail = memory.pointer(linear(exec.registers.es, exec.registers.bx) + TAIL_POINTER);
    const signature = `${site} ${path} ${memory.read(tail + 1, memory.byte(tail)).toString("hex")}`;
    if (signature === this.#shellExec) return;
    const free = memoryBlocks(memory, kernel?.firstBlock).filter(({ isFree }) => isFree);
    const process = { path, exec, signature, memory: free };
    this.#byExec.set(exec, process);
    this.#watch(process, exec, process === this.running ? this.exit : undefined);
  }

  #watch(process: Process, exec: Call, exitBefore: Exit | undefined): void {
    if (exitBefore) this.#follow(process, exec, exitBefore);
    this.#emit((observer) => observer.onProgramStart?.(process));
    exec.onReturn.push(() => this.#emit((observer) => observer.onProgramEnd?.(process)));
  }

  #follow(process: Process, exec: Call, before: Exit): void {
    this.#exitsBefore.set(process, before);
    this.exit = NO_EXIT;
    exec.onReturn.push(() => {
      this.#depth = Math.min(this.#depth, this.open.length);
      const requested = this.#leaving?.process === process ? this.#leaving.exit : undefined;
      const isLoaded = requested !== undefined || !(this.#guest.machine.registers.flags & FLAG.carry);
      this.#leaving = undefined;
      this.#isExitUnknown = isLoaded && !requested;
      this.exit = isLoaded ? (requested ?? NO_EXIT) : before;
    });
  }

  #noteExit(call: Call, exit: Exit): void {
    const { calls } = this.#guest;
    const process = this.open.at(-1);
    if (!process || call.isRestart || !holds(process, call)) return;
    // From inside a handler for Ctrl-C or a critical error, kernels differ in how they say that the program ended.
    const isInsideCall = calls.open.at(-2) !== process.exec;
    if (!isInsideCall && !this.#isHooked(call.vector)) this.#leaving = { process, exit };
    this.#emit((observer) => observer.onProgramExit?.(process, exit));
  }

  /** Whether the vector has changed since the boot, or leads to something that was loaded after the kernel. */
  #isHooked(vector: number): boolean {
    const { machine, kernel } = this.#guest;
    if (!kernel) return false;
    const handler = machine.memory.pointer(4 * vector);
    return handler !== kernel.handlers[vector] || contains(memoryBlocks(machine.memory, kernel.firstBlock), handler);
  }

  #readExitCode(call: Call): void {
    this.#isExitUnknown = false;
    call.onReturn.push(() => {
      const { ax } = this.#guest.machine.registers;
      this.exit = { exitCode: ax & 0xff, termination: TERMINATIONS[ax >> 8] ?? "normal" };
    });
  }
}

function holds({ memory }: Process, call: Call): boolean {
  return contains(memory, call.returnAddress);
}
