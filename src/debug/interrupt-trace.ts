import { LIMITS } from "../contract/limits.js";
import type { Scope, TraceOptions } from "../contract/debug-options.js";
import type { Caveat, TraceEntry } from "../contract/transcript.js";
import { farAddress } from "../support/hex.js";
import { TRACE_LIMIT, describeCall, describeReturn } from "../calls/entry.js";
import { linear } from "../machine/registers.js";
import { showAddress, type CodeAddress, type Namer } from "./address.js";
import { Culprits } from "./culprits.js";
import { DriverRequests, type DriverRequest } from "./driver-requests.js";
import type { Flow, FlowListener } from "./flow.js";
import { isExec, keepsTheStack, type Frame, type FullRegisters } from "./frames.js";
import { BOOT_STEP, type ReplayProgress } from "./progress.js";

interface Traced {
  entry: TraceEntry;
  caller: CodeAddress;
  name: Namer;
  /** The instruction that last changed each clobbered register. */
  culprits?: { register: string; at: CodeAddress }[];
}

/** Lists calls of any interrupts, and requests to device drivers, with all registers. */
export class InterruptTrace implements FlowListener {
  isCut = false;
  readonly #flow: Flow;
  readonly #progress: ReplayProgress;
  readonly #from: Scope;
  readonly #vectors: Set<number>;
  readonly #calls: Traced[] = [];
  readonly #open = new WeakMap<Frame, Traced>();
  readonly #culprits: Culprits;
  /** The outermost listed call that has not returned. */
  #outermost: Frame | undefined;

  constructor(flow: Flow, { interrupts, from }: Required<TraceOptions>, progress: ReplayProgress) {
    this.#flow = flow;
    this.#progress = progress;
    this.#from = from;
    this.#culprits = new Culprits(flow);
    this.#vectors = new Set(interrupts.filter((each) => each !== "driver"));
    for (const vector of this.#vectors) flow.calledVectors.add(vector);
    flow.listeners.push(this);
    if (interrupts.includes("driver")) flow.listeners.push(new DriverRequests(flow, (each) => this.#onRequest(each)));
  }

  get caveats(): Caveat[] {
    return this.isCut ? [TRACE_LIMIT] : [];
  }

  entries(): TraceEntry[] {
    return this.#calls.map(({ entry, caller, name, culprits = [] }) => {
      const places = culprits.map(({ register, at }) => [register, showAddress(at, name)] as const);
      const blame = places.length > 0 && { clobberedAt: Object.fromEntries(places) };
      return { ...entry, ...blame, caller: farAddress(caller), ...name(caller) };
    });
  }

  onInstruction(): void {
    if (this.#outermost) this.#culprits.check(this.#flow.previous);
  }

  onEnter(frame: Frame): void {
    if (!this.#vectors.has(frame.vector)) return;
    const { vector, registers, caller } = frame;
    const call = describeCall(vector, { memory: this.#flow.machine.memory, registers, flags: registers.flags });
    const traced = this.#add({ ...call, interrupt: vector }, registers, caller);
    if (!traced) return;
    this.#open.set(frame, traced);
    if (isExec(frame) || (this.#outermost && this.#flow.frames.open.includes(this.#outermost))) return;
    this.#outermost = frame;
    this.#culprits.reset(linear(registers.ss, registers.sp));
  }

  onLeave(frame: Frame): void {
    const traced = this.#open.get(frame);
    if (!traced) return;
    if (this.#outermost) this.#culprits.check(this.#flow.current);
    if (frame === this.#outermost) this.#outermost = undefined;
    const after = this.#flow.registers();
    const { memory } = this.#flow.machine;
    const transferArea = this.#progress.transferArea?.of(frame.caller.cs);
    const scene = { memory, registers: after, flags: after.flags, transferArea };
    const { clobbered } = Object.assign(
      traced.entry,
      describeReturn(frame.vector, frame.registers, scene, keepsTheStack(frame)),
      { after },
    );
    traced.culprits = clobbered?.flatMap((register) => {
      const at = this.#culprits.of(register);
      return at ? { register, at } : [];
    });
  }

  #onRequest({ call, registers, caller, onReturn }: DriverRequest): void {
    const traced = this.#add({ ...call, interrupt: "driver" }, registers, caller);
    if (traced) onReturn((result) => Object.assign(traced.entry, { result, after: this.#flow.registers() }));
  }

  #add(call: Omit<TraceEntry, "step">, before: FullRegisters, caller: CodeAddress): Traced | undefined {
    if (!this.#progress.isWithin(this.#from)) return undefined;
    this.isCut = this.#calls.length >= LIMITS.traceEntries;
    if (this.isCut) return undefined;
    // Or the rounds of a loop that only polls would be skipped, and their calls with them.
    this.#flow.machine.noteEffect();
    const traced = {
      entry: { step: this.#progress.step ?? BOOT_STEP, ...call, before },
      caller,
      name: this.#flow.symbols.name,
    };
    this.#calls.push(traced);
    return traced;
  }
}
