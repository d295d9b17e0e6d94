import { DEVICE } from "../calls/structures/driver-request.js";
import type { Far } from "../observe/inspect/memory-image.js";
import { describeRequest, describeStatus } from "../observe/trace/driver-request.js";
import type { CallText } from "../calls/entry.js";
import { linear } from "../machine/registers.js";
import type { CodeAddress } from "./address.js";
import type { Flow, FlowListener } from "./flow.js";
import type { FullRegisters } from "./frames.js";
import { Op } from "./opcodes.js";

export interface DriverRequest {
  call: CallText;
  /** At the entry of the driver's interrupt routine. */
  registers: FullRegisters;
  caller: CodeAddress;
  onReturn(action: (result: string) => void): void;
}

interface Arrival {
  op: Op;
  from: CodeAddress;
  to: CodeAddress;
  /** ES:BX. */
  packet: number;
}

interface OpenRequest {
  returnAddress: number;
  finish?: () => void;
}

/** A strategy routine may make far calls of its own. */
const RECENT_ARRIVALS = 8;
const MAX_OPEN_REQUESTS = 16;
const MAX_HEADERS_IN_FILE = 32;

/**
 * Finds requests as DOS makes them: control reaches a driver's strategy routine, and then its interrupt routine. Most
 * kernels call each in turn. DR DOS pushes both addresses, and goes to each by RETF.
 */
export class DriverRequests implements FlowListener {
  readonly #flow: Flow;
  readonly #onRequest: (request: DriverRequest) => void;
  #recent: Arrival[] = [];
  #open: OpenRequest[] = [];

  constructor(flow: Flow, onRequest: (request: DriverRequest) => void) {
    this.#flow = flow;
    this.#onRequest = onRequest;
  }

  onTransfer(op: Op, to: CodeAddress): void {
    if ((op !== Op.FarCall && op !== Op.FarReturn) || !this.#flow.machine.registers.isRealMode) return;
    const index =
      op === Op.FarReturn ? this.#open.findLastIndex(({ returnAddress }) => returnAddress === to.linear) : -1;
    if (index >= 0) this.#open.splice(index)[0]?.finish?.();
    else this.#onArrival(op, to);
  }

  #onArrival(op: Op, to: CodeAddress): void {
    const { memory, registers } = this.#flow.machine;
    const { ds, si, es, bx } = registers.all();
    const strategies = this.#recent.filter((each) => each.to.cs === to.cs && each.op === op);
    const header = strategies.length > 0 ? this.#findHeader(to, { segment: ds, offset: si }) : undefined;
    const strategy = header && strategies.find((each) => each.to.ip === header.readUInt16LE(DEVICE.strategy));
    if (!header || !strategy) {
      const arrival = { op, to, from: { ...this.#flow.current }, packet: linear(es, bx) };
      this.#recent = [arrival, ...this.#recent.slice(0, RECENT_ARRIVALS - 1)];
      return;
    }
    const open: OpenRequest = { returnAddress: memory.pointer(registers.linearSp) };
    this.#open = [...this.#open.slice(-MAX_OPEN_REQUESTS), open];
    this.#recent = [];
    this.#onRequest({
      call: describeRequest(memory, header, strategy.packet),
      registers: this.#flow.registers(),
      caller: op === Op.FarCall ? { ...this.#flow.current } : strategy.from,
      onReturn: (action) => (open.finish = () => action(describeStatus(memory, header, strategy.packet))),
    });
  }

  /** DOS points DS:SI at the header. Failing that, a driver's file starts with a list of its headers. */
  #findHeader(interrupt: CodeAddress, given: Far): Buffer | undefined {
    const { memory } = this.#flow.machine;
    const at = (offset: number): number => linear(interrupt.cs, offset);
    const isIt = (offset: number): boolean => memory.word(at(offset) + DEVICE.interrupt) === interrupt.ip;
    if (given.segment === interrupt.cs && isIt(given.offset)) return memory.read(at(given.offset), DEVICE.bytes);
    for (let offset = 0, count = 0; count < MAX_HEADERS_IN_FILE; offset = memory.word(at(offset)), count++) {
      if (isIt(offset)) return memory.read(at(offset), DEVICE.bytes);
      if (memory.word(at(offset) + 2) !== interrupt.cs) break;
    }
    return undefined;
  }
}
