import type { Stop } from "../contract/stop.js";
import { farAddress, hex } from "../support/hex.js";
import { showPlace } from "../report/stop-text.js";
import { isInRom, type CodeAddress, type Namer } from "../observe/address.js";
import type { Flow } from "./flow.js";
import { frameTitle } from "./frames.js";
import { isHidden, isInVideoCard, peek } from "./peek.js";

export const DISK_BIOS = 0x13;

export interface Watched {
  text: string;
  at: CodeAddress;
  length: number;
}

export interface Write {
  watched: Pick<Watched, "text" | "at">;
  writer: CodeAddress;
  reason: (name: Namer) => string;
  write: Stop["write"];
}

/** A place of up to this many bytes is shown whole, as a number. Of a longer one, only the part that changed. */
const NUMBER_BYTES = 4;
const MAX_BYTES_IN_REASON = 16;

/**
 * Compares memory between instructions, so that it sees every writer: DMA and the BIOS as well as the processor. A write
 * that changes nothing is known from the instruction, or from the host that makes it.
 */
export class Watchpoints {
  readonly #flow: Flow;
  readonly #onWrite: (write: Write) => void;
  /** `written` is the part that has been written since the last check, as offsets. */
  #watched: (Watched & { bytes: Buffer; written?: [first: number, end: number] })[] = [];

  constructor(flow: Flow, onWrite: (write: Write) => void) {
    this.#flow = flow;
    this.#onWrite = onWrite;
  }

  set(places: Watched[]): void {
    this.#watched = places.map(
      (place) =>
        this.#watched.find(({ text, at }) => text === place.text && at.linear === place.at.linear) ?? {
          ...place,
          bytes: peek(this.#flow.machine, place.at.linear, place.length),
        },
    );
  }

  /** After a stretch that was not followed, whose writers are not known. */
  resume(): void {
    for (const watched of this.#watched) {
      watched.bytes = peek(this.#flow.machine, watched.at.linear, watched.length);
      watched.written = undefined;
    }
  }

  /** Before `next` runs. */
  expect(next: CodeAddress): void {
    if (this.#watched.length === 0) return;
    for (const { address, length } of this.#flow.machine.processor.writesAt(next.linear))
      this.noteWrite(address, length);
  }

  noteWrite(address: number, length: number): void {
    for (const watched of this.#watched) {
      const start = address - watched.at.linear;
      const [first, end] = [Math.max(start, 0), Math.min(start + length, watched.length)];
      const [earliest, latest] = watched.written ?? [first, end];
      if (first < end) watched.written = [Math.min(first, earliest), Math.max(end, latest)];
    }
  }

  /** `last` is the instruction that has just run. */
  check(last: CodeAddress): void {
    const { machine } = this.#flow;
    for (const watched of this.#watched) {
      const { at, length, bytes: old, written } = watched;
      // The card is too slow to be read after each instruction.
      if (!written && (isInVideoCard(machine, at.linear, length) || machine.memory.holds(at.linear, old))) continue;
      watched.written = undefined;
      watched.bytes = peek(machine, at.linear, length);
      this.#report(watched, old, watched.bytes, last, written);
    }
  }

  #report({ text, at, length }: Watched, old: Buffer, now: Buffer, last: CodeAddress, written = [0, 0]): void {
    const hasValues = !isHidden(this.#flow.machine, at.linear, length);
    const isSame = !hasValues || old.equals(now);
    const isNumber = length <= NUMBER_BYTES;
    const differs = (byte: number, index: number): boolean => byte !== now[index];
    const [first = 0, end = 0] = isNumber
      ? [0, length]
      : isSame
        ? written
        : [old.findIndex(differs), old.findLastIndex(differs) + 1];
    const digits = (bytes: Buffer): string => bytes.toString("hex", first, end).toUpperCase();
    const shown = (bytes: Buffer): string =>
      isNumber
        ? `${hex(bytes.readUIntLE(0, length), 2 * length)}h`
        : digits(bytes).slice(0, 2 * MAX_BYTES_IN_REASON) + (end - first > MAX_BYTES_IN_REASON ? "..." : "");
    const changed = { cs: at.cs, ip: at.ip + first, linear: at.linear + first };
    const address = farAddress(changed);
    const values = isSame
      ? `was written with ${shown(now)}, which it had`
      : `changed from ${shown(old)} to ${shown(now)}`;
    const change = (name: Namer): string =>
      `watchpoint ${text}: ${showPlace({ address, symbol: name(changed).symbol })} ${hasValues ? values : "was written"}`;

    // What the BIOS writes, by itself or by DMA, is the doing of the instruction that called it.
    const { frames, current } = this.#flow;
    const isBios = isInRom(last.linear) || (last !== current && this.#flow.wasHostLast && isInRom(current.linear));
    const call = isBios
      ? frames.open.findLast(({ source, caller }) => source === "software" && !isInRom(caller.linear))
      : undefined;
    const isTick = frames.open.at(-1)?.source === "hardware" && call?.vector !== DISK_BIOS;
    const by =
      call && !isTick ? `, by ${call.vector === DISK_BIOS ? "a disk transfer" : "the BIOS"}: ${frameTitle(call)}` : "";
    const writer = by && call ? call.caller : last;
    this.#onWrite({
      watched: { text, at },
      writer,
      reason: (name) => change(name) + by,
      write: hasValues ? { address, old: digits(old), new: digits(now) } : undefined,
    });
  }
}
