import { COVERAGE, MARK_ENTRY, TRANSIENT } from "./layout.js";
import type { Emulator } from "./types.js";

/** Code that keeps changing itself could fill any log. Beyond this many bytes, it loses its repeats. */
const COMPACT_BYTES = 16 * 1024 * 1024;

/** The marks that emulator/coverage.ts makes. The guest cannot see them, and no snapshot holds them. */
export class CodeMarks {
  /** Whether compiled code, which marks nothing, may have run since the last `take`. */
  hasGaps = false;
  /** Keeps the compiler off while marking, which the guest can tell by the clock. */
  forbidsCompiler = false;
  readonly #view: DataView;
  #drained: Buffer[] = [];
  #room = COMPACT_BYTES;

  constructor(emulator: Emulator) {
    this.#view = new DataView(emulator.exports.memory.buffer);
  }

  get isOn(): boolean {
    return this.#view.getInt32(TRANSIENT.MARKING, true) !== 0;
  }

  set isOn(isOn: boolean) {
    this.#view.setInt32(TRANSIENT.MARKING, Number(isOn), true);
  }

  /** How many entries the emulator's log has. */
  get count(): number {
    return this.#view.getInt32(TRANSIENT.MARK_COUNT, true);
  }

  /** A live view on the bytes around the instruction that was the last to be new. */
  get latestCode(): Buffer {
    const entry = COVERAGE.LOG + this.count * MARK_ENTRY.BYTES;
    return Buffer.from(this.#view.buffer, entry + MARK_ENTRY.CODE, MARK_ENTRY.CODE_BYTES);
  }

  /** Stops marking, gives the log, and forgets it. */
  take(): Uint8Array {
    this.drain();
    const parts = this.#drained.splice(0);
    const log = parts.length === 1 ? parts[0]! : Buffer.concat(parts);
    this.isOn = this.hasGaps = this.forbidsCompiler = false;
    this.#room = COMPACT_BYTES;
    return log;
  }

  /** Empties the emulator's log and its slots. */
  drain(): void {
    const view = this.#view;
    const { count } = this;
    for (let number = 1; number <= count; number++) {
      const entry = COVERAGE.LOG + number * MARK_ENTRY.BYTES;
      const slot = COVERAGE.START + view.getInt32(entry + MARK_ENTRY.SLOT, true);
      if (view.getUint16(slot + COVERAGE.SLOT_ENTRY, true) !== number) continue;
      view.setUint16(entry + MARK_ENTRY.DISTANCES, view.getUint16(slot + COVERAGE.SLOT_DISTANCES, true), true);
      view.setFloat64(slot, 0);
    }
    view.setInt32(TRANSIENT.MARK_COUNT, 0, true);
    const start = COVERAGE.LOG + MARK_ENTRY.BYTES;
    this.#drained.push(Buffer.from(view.buffer.slice(start, start + count * MARK_ENTRY.BYTES)));
    this.#room -= count * MARK_ENTRY.BYTES;
    if (this.#room >= 0) return;
    this.#drained = [withoutRepeats(Buffer.concat(this.#drained))];
    this.#room = COMPACT_BYTES;
  }
}

/** Keeps one entry for each address, first byte and set of distances. */
function withoutRepeats(log: Buffer): Buffer {
  const kept = new Map<string, Buffer>();
  for (let at = 0; at < log.length; at += MARK_ENTRY.BYTES) {
    const opcode = log[at + MARK_ENTRY.CODE + MARK_ENTRY.CODE_BEFORE];
    const key = `${log.toString("latin1", at, at + MARK_ENTRY.CODE)}${opcode}`;
    if (!kept.has(key)) kept.set(key, log.subarray(at, at + MARK_ENTRY.BYTES));
  }
  return Buffer.concat([...kept.values()]);
}
