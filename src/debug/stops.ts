import { OracleError } from "../contract/errors.js";
import { DEBUG_DEFAULTS, DEBUG_LIMITS, type DebugOptions, type Scope } from "../contract/debug-options.js";
import { parsePlaces, type Place } from "../contract/place.js";
import type { RegisterSet, Stop } from "../contract/stop.js";
import type { Caveat } from "../contract/transcript.js";
import { neverReturns } from "../session/call-stack.js";
import { farAddress } from "../support/hex.js";
import { decodeCp437 } from "../support/text.js";
import type { CodeAddress } from "../observe/address.js";
import { CallBreakpoints } from "./call-breakpoints.js";
import { capture, describeCapture, type TakenStop } from "./capture.js";
import type { Flow, FlowListener } from "./flow.js";
import { frameTitle, type Frame } from "./frames.js";
import { isHidden, peek } from "./peek.js";
import type { Symbols } from "../observe/symbols/placement.js";
import type { RunProgress } from "../observe/progress.js";
import { DISK_BIOS, Watchpoints, type Watched, type Write } from "./watchpoints.js";

type Details = Partial<Pick<TakenStop, "registers">> & Pick<Stop, "write">;
type Taken = { capture: TakenStop } & Pick<Stop, "write" | "dumps">;

/** Takes a stop at each breakpoint and watchpoint of `debug`, and lets the guest go on. */
export class Stops implements FlowListener {
  /** Whether there were more than `maxStops`. */
  isCut = false;
  readonly #flow: Flow;
  readonly #symbols: Symbols;
  readonly #progress: RunProgress;
  readonly #options: DebugOptions & { from: Scope };
  readonly #places: Record<"break" | "watch" | "dump", Place[]>;
  readonly #watchpoints: Watchpoints;
  readonly #taken: Taken[] = [];
  /** The offsets and linear addresses at which a breakpoint may be. Code may have moved, so `symbols` has the last word. */
  readonly #breakOffsets: Set<number>;
  #breakAddresses = new Set<number>();
  #watched: Watched[] = [];

  constructor(flow: Flow, options: DebugOptions & { from: Scope }, symbols: Symbols, progress: RunProgress) {
    this.#flow = flow;
    this.#options = options;
    this.#symbols = symbols;
    this.#progress = progress;
    this.#places = parsePlaces(options);
    for (const place of Object.values(this.#places).flat()) symbols.check(place);
    this.#checkWatchedBytes();
    this.#breakOffsets = new Set(this.#places.break.flatMap((place) => symbols.offsetOf(place) ?? []));
    flow.listeners.push(
      new CallBreakpoints(flow, progress, this.#places.break, (call) =>
        this.#take(call.caller, "break", () => `breakpoint at ${frameTitle(call)}`, { registers: call.registers }),
      ),
    );
    if (this.#places.watch.length > 0) flow.calledVectors.add(DISK_BIOS);
    this.#watchpoints = new Watchpoints(flow, (write) => this.#onWrite(write));
    const { memory } = flow.machine;
    memory.onWrite = (address, length) => this.#watchpoints.noteWrite(address, length);
    progress.onRelease.push(() => (memory.onWrite = undefined));
    symbols.onChange = () => this.#locate();
    this.#locate();
    flow.listeners.push(this);
  }

  get caveats(): Caveat[] {
    if (!this.isCut) return [];
    const message = `Only the first ${this.#taken.length === 1 ? "stop is" : `${this.#taken.length} stops are`} listed. Raise "debug.maxStops" (--max-stops), or give narrower places.`;
    return [{ code: "stop-limit", message }];
  }

  list(): Stop[] {
    return this.#taken.map(({ capture: taken, ...more }) => ({ ...describeCapture(taken), ...more }));
  }

  onInstruction(): void {
    this.#watchpoints.check(this.#flow.previous);
    const { current } = this.#flow;
    this.#watchpoints.expect(current);
    if (!this.#breakOffsets.has(current.ip) && !this.#breakAddresses.has(current.linear)) return;
    const place = this.#places.break.findLast((each) => this.#symbols.isAt(each, current));
    if (place) this.#take(current, "break", () => `breakpoint at ${place.text}`);
  }

  onHost(): void {
    this.#watchpoints.check(this.#flow.current);
  }

  onEnter(frame: Frame): void {
    if (neverReturns(frame)) this.#takeLast(frame.caller, `the program asks to end, with ${frameTitle(frame)}`);
  }

  onResume(): void {
    this.#watchpoints.resume();
  }

  noteEndOfRun(): void {
    if (this.#taken.length > 0 && !this.#progress.isWithin("program")) return;
    if (!this.#flow.frames.open.some(neverReturns)) this.#takeLast(this.#flow.here(), "the run ends");
  }

  /** With no breakpoint or watchpoint, `dump` and `history` are of one stop, at the end. */
  #takeLast(at: CodeAddress, reason: string): void {
    if (this.#places.break.length + this.#places.watch.length > 0) return;
    this.#taken.length = 0;
    this.#add(at, "end", () => reason);
  }

  #onWrite({ watched, writer, reason, write }: Write): void {
    // What is loaded over code that has left is no write to its variables.
    this.#symbols.refresh();
    const isThere = this.#watched.some(({ text, at }) => text === watched.text && at.linear === watched.at.linear);
    if (isThere) this.#take(writer, "watch", reason, { write });
  }

  #take(at: CodeAddress, kind: Stop["kind"], reason: TakenStop["reason"], details?: Details): void {
    if (!this.#progress.isWithin(this.#options.from)) return;
    this.isCut = this.#taken.length >= (this.#options.maxStops ?? DEBUG_DEFAULTS.maxStops);
    if (this.isCut) return;
    // Or the rounds of a loop that changes nothing would be skipped, and their stops with them.
    this.#flow.machine.noteEffect();
    this.#add(at, kind, reason, details);
  }

  #add(at: CodeAddress, kind: Stop["kind"], reason: TakenStop["reason"], { registers, write }: Details = {}): void {
    if (this.#places.dump.length > 0) this.#symbols.refresh();
    const { history, ...taken } = capture(this.#flow, at, kind, reason);
    const { history: wanted = 0 } = this.#options;
    const dumps = this.#places.dump.flatMap((place) => this.#dump(place, registers ?? taken.registers));
    this.#taken.push({
      capture: { ...taken, ...(registers && { registers }), ...(wanted > 0 && { history: history?.slice(-wanted) }) },
      ...(write && { write }),
      ...(dumps.length > 0 && { dumps }),
    });
  }

  #dump(place: Place, registers: RegisterSet): NonNullable<Stop["dumps"]> {
    const [at] = this.#symbols.locate(place, registers);
    const { length = DEBUG_DEFAULTS.dumpBytes } = place;
    if (!at || isHidden(this.#flow.machine, at.linear, length)) return [];
    const bytes = peek(this.#flow.machine, at.linear, length);
    const text = decodeCp437(bytes.map((byte) => (byte < 0x20 || byte >= 0x7f ? ".".charCodeAt(0) : byte)));
    return [{ place: place.text, address: farAddress(at), hex: bytes.toString("hex").toUpperCase(), text }];
  }

  #lengthOf(watched: Place): number {
    return watched.length ?? this.#symbols.sizeOf(watched) ?? DEBUG_DEFAULTS.watchBytes;
  }

  #checkWatchedBytes(): void {
    const places = this.#places.watch.toSorted((a, b) => this.#lengthOf(b) - this.#lengthOf(a));
    const bytes = places.reduce((sum, place) => sum + this.#lengthOf(place), 0);
    if (bytes <= DEBUG_LIMITS.bytes) return;
    const { text } = places.find(({ length }) => length === undefined)!;
    throw new OracleError(
      "invalid-request",
      `"debug.watch" has ${bytes} bytes with all of "${text}", and the most is ${DEBUG_LIMITS.bytes}. Give it a length, as in ${text}+16.`,
    );
  }

  #locate(): void {
    const breaks = this.#places.break.flatMap((place) => this.#symbols.locate(place));
    this.#breakAddresses = new Set(breaks.map(({ linear }) => linear));
    this.#watched = this.#places.watch.flatMap((place) => {
      const [at] = this.#symbols.locate(place);
      return at ? { text: place.text, at, length: this.#lengthOf(place) } : [];
    });
    this.#watchpoints.set(this.#watched);
  }
}
