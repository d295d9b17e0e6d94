import { PSP } from "../../calls/structures/psp.js";
import {
  baseName,
  BOOT_DISK,
  damageKey,
  fileKey,
  type Damage,
  type EffectCause,
  type Effects,
} from "../../contract/effects.js";
import type { DrivesState } from "../../machine/drives/drives.js";
import { linear } from "../../machine/registers.js";
import { DOS, FAST_CONSOLE, isExec, type Call } from "../../session/call-stack.js";
import type { FlushedRun, SessionView } from "../../session/events.js";
import { contains } from "../../session/memory-blocks.js";
import type { Exit, Process } from "../../session/processes.js";
import { withinLimits, type FullChange } from "../../support/effects.js";
import { readListOfLists } from "../inspect/list-of-lists.js";
import { inspectOpenFiles } from "../inspect/sft.js";
import { Causes } from "./causes.js";
import { auditDisks } from "./disk-audit.js";
import { diskStates, type DiskStates } from "./disks.js";
import { fileChanges } from "./file-changes.js";
import { lostTimes } from "./file-times.js";
import { FileUse } from "./file-use.js";
import { MemoryWatch } from "./memory-watch.js";
import { watchPorts } from "./port-watch.js";
import { ScreenHistory } from "./screen-history.js";
import { VectorWatch } from "./vector-watch.js";

export interface RecordingOptions {
  /** Whether to audit after each DOS call. */
  findsCauses: boolean;
  /** The size of the request's program. */
  programBytes: number;
}

/** Follows one run from its first step on, and puts together what it did. */
export class Recording {
  readonly screen: ScreenHistory;

  readonly #session: SessionView;
  readonly #programBytes: number;
  readonly #drives: DrivesState;
  readonly #use: FileUse;
  readonly #vectors: VectorWatch;
  readonly #causes: Causes | undefined;
  readonly #sentToPorts: () => FullChange[];
  #hasResident = false;
  #memory: MemoryWatch | undefined;
  #memoryDamage: Damage | undefined;
  /** The PSP of each program that has asked to end and to give up its memory. */
  readonly #leaving = new WeakMap<Process, number>();
  #memoryLeak: Damage | undefined;
  #shown: Effects["screen"];
  #step = 0;
  /** The programs that have started and not ended. */
  #programs: Process[] = [];
  #isDiskWritten = false;
  readonly #unwatch: (() => void) | undefined;

  constructor(session: SessionView, { findsCauses, programBytes }: RecordingOptions) {
    const { machine, kernel } = session;
    this.#session = session;
    this.#programBytes = programBytes;
    this.screen = new ScreenHistory(machine);
    this.#drives = machine.drives.save();
    this.#use = new FileUse(machine);
    this.#vectors = new VectorWatch(machine.memory);
    this.#sentToPorts = watchPorts(machine);
    if (kernel?.firstBlock !== undefined) this.#memory = new MemoryWatch(machine.memory, kernel.firstBlock);
    if (!findsCauses) return;
    this.#causes = new Causes(machine);
    this.#unwatch = machine.drives.watch(({ kind }) => (this.#isDiskWritten ||= kind === "write"));
  }

  onStep(index: number): void {
    this.#step = index;
    this.#use.onStep();
    if (index > 0) this.screen.onStep(this.#session.output.length);
  }

  onCall(call: Call): void {
    const [program] = this.#programs;
    this.#look();
    this.#use.onCall(call);
    this.#causes?.onCall(call, { step: this.#step, isShells: !program, file: this.#use.nameOf(call) });
    if (isExec(call)) return;
    const checkVectors = this.#vectors.during(call);
    call.onReturn.push(() => {
      this.#use.onReturn(call, program);
      if (this.#causes) this.#causes.onReturn(call, () => this.#look(checkVectors));
      else this.#look(checkVectors);
    });
  }

  onVideoCall(): void {
    const { calls, output } = this.#session;
    this.screen.onVideoCall(calls.current !== undefined || calls.open.at(-1)?.vector === FAST_CONSOLE, output.length);
  }

  onProgramStart(process: Process): void {
    this.#programs.push(process);
    this.#use.onProgramStart();
    const psp = process.exec ? undefined : process.memory[0]?.start;
    if (psp === undefined) return;
    // With no shell, the program is loaded already. A kernel that has no AH=52h yet shows its chain from its block on.
    this.#use.leftovers.markAsSet({ start: psp, end: psp + PSP.bytes + this.#programBytes });
    this.#memory ??= new MemoryWatch(this.#session.machine.memory, (psp >> 4) - 1);
  }

  onProgramExit(process: Process, { termination }: Exit): void {
    const call = this.#session.calls.open.at(-1);
    if (call && call.vector !== DOS) this.onCall(call);
    else if (!call) this.#look();
    if (termination === "resident") this.#use.onResidentExit();
    this.#hasResident ||= termination === "resident";
    const psp = call && termination === "normal" ? this.#memory?.ownerAt(linear(call.caller.cs, call.caller.ip)) : 0;
    if (psp && contains(process.memory, linear(psp, 0))) this.#leaving.set(process, psp);
    else this.#leaving.delete(process);
    if (this.#programs.length === 1) this.#checkMemory();
  }

  onProgramEnd(process: Process): void {
    this.#look();
    this.#causes?.onIdle();
    const psp = this.#leaving.get(process);
    if (psp) this.#memoryLeak ??= this.#memory?.leakOf(psp);
    while (this.#programs.includes(process)) {
      this.#programs.pop();
      this.#use.onProgramEnd();
    }
  }

  /** Runs before the flush, which may print, and which a damaged DOS may not survive. */
  onEnd(): void {
    this.#look();
    this.#causes?.onIdle();
    this.#checkMemory();
    this.#shown = this.screen.finish(this.#session.output.bytes());
  }

  effects({ outcome, given, prompts }: FlushedRun): Effects {
    const [use, causes] = [this.#use, this.#causes];
    const disks = this.#disks();
    const audit = auditDisks(disks);
    causes?.noteDisks(disks);
    const foreign = this.#filesOpenSinceBoot();
    const touched = audit.touched.filter(({ after }) => !after || !foreign.includes(baseName(after.path)));
    const bootDisk = disks.find(({ name }) => name === BOOT_DISK);
    const withCause = <Item>(item: Item, key: string): Item => {
      const cause = causes?.onDisk(key);
      return cause ? { ...item, cause } : item;
    };
    const files = fileChanges(touched, { given, bootDisk: bootDisk?.before, use });
    // How much a spooler has sent, or a program by its time limit, depends on speed.
    const sent = this.#hasResident || outcome === "timeout" ? [] : this.#sentToPorts();
    return withinLimits({
      files: [...files.map((file) => withCause(file, fileKey(file))), ...sent],
      openFiles: use.openNames(outcome),
      screen: this.#shown,
      prompts,
      damage: [
        ...audit.damage.map((damage) => withCause(damage, damageKey(damage))),
        ...lostTimes(touched, bootDisk?.after, use),
        ...[this.#memoryDamage, this.#memoryLeak].filter((damage) => damage !== undefined),
        ...this.#vectors.damage.values(),
      ],
    });
  }

  release(): void {
    this.#unwatch?.();
  }

  /** Runs as each DOS call begins, and as it returns. */
  #look(checkVectors?: (cause?: EffectCause) => void): void {
    const causes = this.#causes;
    if (checkVectors) checkVectors(causes?.now);
    else this.#vectors.afterProgram(this.#programs, causes?.now);
    if (!causes) return;
    causes.noteMemory(this.#memory?.damage() !== undefined);
    if (this.#isDiskWritten) causes.noteDisks(this.#disks());
    this.#isDiskWritten = false;
  }

  /** A shell may mend the chain, or die of it, so it is checked as each line's program ends, and at the end. */
  #checkMemory(): void {
    const damage = this.#memoryDamage ? undefined : this.#memory?.damage();
    const cause = this.#causes?.ofMemory;
    if (damage) this.#memoryDamage = { ...damage, ...(cause && { cause }) };
  }

  #disks(): DiskStates[] {
    const { drives } = this.#session.machine;
    return diskStates(drives.description, this.#drives, drives.save());
  }

  /** Such a file belongs to the shell or to a resident program, as a swap file does. */
  #filesOpenSinceBoot(): string[] {
    const { machine, kernel } = this.#session;
    if (!this.#use.hasWrittenOldHandle || !kernel?.listOfLists) return [];
    const { entries } = inspectOpenFiles(machine.memory, readListOfLists(machine.memory, kernel.listOfLists));
    return entries.map(({ name }) => String(name)).filter((name) => !this.#use.has(name));
  }
}
