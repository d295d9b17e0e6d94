import { PSP, PSP_SIGNATURE } from "../../calls/structures/psp.js";
import type { TableName } from "../../contract/inspection.js";
import type { Caveat } from "../../contract/transcript.js";
import { Drives, type DrivesState } from "../../machine/drives/drives.js";
import type { Machine } from "../../machine/machine.js";
import { linear } from "../../machine/registers.js";
import { callAt, DOS } from "../../session/call-stack.js";
import type { Instrument, Observer } from "../../session/events.js";
import type { Process } from "../../session/processes.js";
import type { Reply } from "../../session/reply.js";
import type { Session } from "../../session/session.js";
import type { DriveStates } from "./disk.js";
import { copyMemory, type Readable } from "./memory-image.js";
import { decodeTables } from "./tables.js";
import { VECTOR_TABLE_BYTES } from "./vectors.js";

interface Moment {
  process: Process;
  memory: Readable;
  psp?: number;
}

const DRIVE_NAMES = ["A", "B", "C", "D"] as const;

/** Decodes DOS's tables as the last program asks to end, or as the run ends if that comes first. */
export class Inspector implements Instrument {
  readonly from = "program";
  readonly #names: readonly TableName[];
  readonly #machine: Machine;
  #session: Session | undefined;
  #start: { vectors: Buffer; drives: DrivesState } | undefined;
  #atExit: Moment | undefined;

  constructor(machine: Machine, names: readonly TableName[]) {
    this.#machine = machine;
    this.#names = names;
  }

  attach(session: Session): Observer {
    const { memory, drives } = this.#machine;
    this.#session = session;
    return {
      onStep: () => (this.#start ??= { vectors: memory.read(0, VECTOR_TABLE_BYTES), drives: drives.save() }),
      onProgramStart: () => (this.#atExit = undefined),
      onProgramExit: (process) =>
        (this.#atExit = { process, memory: copyMemory(memory), psp: this.#currentPsp() ?? this.#callersPsp() }),
    };
  }

  report(): Partial<Reply> {
    const { memory } = this.#machine;
    const running = this.#session?.processes.running;
    const isLast = !running || running === this.#atExit?.process;
    const inspect = decodeTables(this.#names, {
      ...((isLast && this.#atExit) || { memory, psp: this.#currentPsp() }),
      listOfLists: this.#session?.kernel?.listOfLists,
      vectors: this.#start?.vectors ?? memory.read(0, VECTOR_TABLE_BYTES),
      drives: this.#start ? this.#driveStates(this.#start.drives) : [],
    });
    const caveats = Object.entries(inspect).flatMap(([name, { problems = [] }]): Caveat[] => {
      const cut = problems.find(({ kind }) => kind === "limit");
      return cut ? [{ code: "inspect-limit", message: `The table "${name}" is cut. ${cut.message}` }] : [];
    });
    return { inspect, caveats };
  }

  #currentPsp(): number | undefined {
    const variable = this.#session?.kernel?.pspVariable;
    return variable === undefined ? undefined : this.#machine.memory.word(variable);
  }

  /** For a kernel that has no AH=51h yet. The PSP is at CS in a .COM, and just below the code in most others. */
  #callersPsp(): number | undefined {
    const { cs } = callAt(this.#machine, DOS).caller;
    return [cs, cs - PSP.bytes / 16].find((segment) => this.#machine.memory.word(linear(segment, 0)) === PSP_SIGNATURE);
  }

  /** Of the disks that are in the drives now, wherever they were when the run began. */
  #driveStates(start: DrivesState): DriveStates[] {
    const { drives } = this.#machine;
    const earlier = new Drives(() => {});
    earlier.restore(
      { ...start, floppies: { ...start.floppies, slots: drives.save().floppies.slots } },
      drives.description,
    );
    return DRIVE_NAMES.flatMap((name) => {
      const [before, after] = [earlier.diskIn(name), drives.diskIn(name)];
      return before && after ? { drive: `${name}:`, before, after } : [];
    });
  }
}
