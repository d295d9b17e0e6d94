import type { Place } from "../contract/place.js";
import { linear } from "../machine/registers.js";
import type { RunProgress } from "../observe/progress.js";
import { callerRegisters } from "../observe/trace/call-site.js";
import { InterruptCalls } from "../observe/trace/interrupt-calls.js";
import type { Flow, FlowListener } from "./flow.js";
import type { Frame } from "./frames.js";

type SeenCall = Omit<Frame, "history">;

/**
 * The breakpoints of the form `int 21/3D`. The flow knows a call by its instruction, an INT or a CALL. Any other way to
 * the handler is found as a trace finds it.
 */
export class CallBreakpoints implements FlowListener {
  readonly #flow: Flow;
  readonly #places: Extract<Place, { vector: number }>[];
  readonly #onHit: (call: SeenCall) => void;
  /** It waits until the flow has seen the same transfer. */
  #traced: SeenCall | undefined;

  constructor(flow: Flow, progress: RunProgress, places: Place[], onHit: (call: SeenCall) => void) {
    const { machine } = flow;
    this.#flow = flow;
    this.#places = places.filter((place) => "vector" in place);
    this.#onHit = onHit;
    const vectors = this.#places.map(({ vector }) => vector);
    if (vectors.length === 0) return;
    for (const vector of vectors) flow.calledVectors.add(vector);
    const calls = new InterruptCalls(progress, vectors, (call, flags) => {
      if (machine.processor.stepper !== flow) return;
      const { vector, stack, returnAddress } = call;
      const registers = callerRegisters(machine, call, flags);
      const caller = { cs: registers.cs, ip: registers.ip, linear: linear(registers.cs, registers.ip) };
      this.#traced = { vector, source: "software", caller, registers, stack, returnAddress };
    });
    progress.listeners.push({ onChange: () => calls.setWanted(true) });
  }

  onEnter(frame: Frame): void {
    this.#check(frame);
  }

  onInstruction(): void {
    this.#checkTraced();
  }

  onHost(): void {
    this.#checkTraced();
  }

  #checkTraced(): void {
    const call = this.#traced;
    if (!call) return;
    this.#traced = undefined;
    const isKnown = this.#flow.frames.open.some(
      ({ vector, stack, returnAddress }) =>
        vector === call.vector && stack === call.stack && returnAddress === call.returnAddress,
    );
    if (!isKnown) this.#check(call);
  }

  #check(call: SeenCall): void {
    const { ax } = call.registers;
    const isWanted = this.#places.some(
      (place) =>
        place.vector === call.vector &&
        (place.function === undefined || place.function === (place.isAx ? ax : ax >> 8)),
    );
    if (isWanted) this.#onHit(call);
  }
}
