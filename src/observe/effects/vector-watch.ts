import type { EffectCause, Damage } from "../../contract/effects.js";
import type { GuestMemory } from "../../machine/memory.js";
import { DOS, type Call } from "../../session/call-stack.js";
import { contains } from "../../session/memory-blocks.js";
import type { Process } from "../../session/processes.js";
import { addressOf, farAt, showFar } from "../inspect/memory-image.js";
import { VECTOR_TABLE_BYTES } from "../inspect/vectors.js";

const SET_VECTOR = 0x25;
const EXEC = 0x4b;
/** DOS sets these as a program starts and ends. */
const OF_PROCESS = [0x22, 0x23, 0x24];
/** The video BIOS points these to the font of each new mode. */
const FONTS = [0x1f, 0x43];
const VIDEO_ROM = { start: 0xc0000, end: 0xca000 };

/** Finds the vectors that changed although no program set them. It looks as each DOS call begins and ends. */
export class VectorWatch {
  readonly damage = new Map<number, Damage>();
  readonly #memory: GuestMemory;
  #table: Buffer;
  /** Each vector's earlier handlers, which a program may put back. */
  readonly #earlier = new Set<string>();

  constructor(memory: GuestMemory) {
    this.#memory = memory;
    this.#table = memory.read(0, VECTOR_TABLE_BYTES);
  }

  /** Notes a call that runs no program, and gives what to do as it returns. A driver may hook a vector for its length. */
  during({ vector, service, registers }: Call): (cause?: EffectCause) => void {
    const [atEntry, known] = [this.#table, this.damage.size];
    const isBack = (changed: number): boolean =>
      this.#table.readInt32LE(4 * changed) === atEntry.readInt32LE(4 * changed);
    const isAskedFor = (changed: number): boolean =>
      service === SET_VECTOR ? changed === (registers.ax & 0xff) : service === EXEC && OF_PROCESS.includes(changed);
    return (cause) => {
      this.#look((changed) => isBack(changed) || (vector === DOS && isAskedFor(changed)), cause);
      if (this.damage.size === known) return;
      for (const changed of [...this.damage.keys()].slice(known).filter(isBack)) this.damage.delete(changed);
    };
  }

  /** At any other moment. A program sets a vector by pointing it into its own memory, or back. A shell may do as it likes. */
  afterProgram(programs: Process[], cause?: EffectCause): void {
    const isSet = (vector: number, handler: number): boolean =>
      programs.length === 0 ||
      OF_PROCESS.includes(vector) ||
      this.#earlier.has(`${vector} ${handler}`) ||
      programs.some(({ memory }) => contains(memory, handler));
    this.#look(isSet, cause);
  }

  #look(isSet: (vector: number, handler: number) => boolean, cause?: EffectCause): void {
    const old = this.#table;
    if (this.#memory.holds(0, old)) return;
    const now = (this.#table = this.#memory.read(0, VECTOR_TABLE_BYTES));
    for (let at = 0; at < VECTOR_TABLE_BYTES; at += 4) {
      if (old.readInt32LE(at) === now.readInt32LE(at)) continue;
      const [vector, before, after] = [at / 4, farAt(old, at), farAt(now, at)];
      const isFont = FONTS.includes(vector) && contains([VIDEO_ROM], addressOf(after));
      if (!isFont && !isSet(vector, addressOf(after)) && !this.damage.has(vector)) {
        const detail = `from ${showFar(before)} to ${showFar(after)}`;
        this.damage.set(vector, { kind: "vector", vector, detail, ...(cause && { cause }) });
      }
      if (this.#earlier.size < VECTOR_TABLE_BYTES) this.#earlier.add(`${vector} ${addressOf(before)}`);
    }
  }
}
