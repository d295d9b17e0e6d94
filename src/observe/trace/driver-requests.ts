import { DEVICE, REQUEST } from "../../calls/structures/driver-request.js";
import { DRIVER_BUFFER, DRIVER_COMMAND } from "../../calls/table/drivers.js";
import { linear } from "../../machine/registers.js";
import type { RunProgress } from "../progress.js";
import { MAX_BYTES } from "./buffers.js";

export interface DriverRequest {
  /** Where DOS goes on after the driver's interrupt routine. */
  caller: { cs: number; ip: number };
  /** Reads its buffers as they are now. */
  buffers(): Record<string, string>;
  onReturn?: () => void;
}

/** A strategy routine may make far calls of its own. */
const RECENT_ARRIVALS = 16;
const MAX_OPEN_REQUESTS = 16;
const MAX_HEADERS_IN_FILE = 32;

/**
 * Finds requests as DOS makes them: control reaches a driver's strategy routine, and then its interrupt routine. A driver
 * is in no list until it has been initialised, so every far transfer is looked at.
 */
export class DriverRequests {
  readonly #progress: RunProgress;
  readonly #onRequest: (request: DriverRequest) => void;
  /** `request` is ES:BX. The latest comes first. */
  #recent: { cs: number; ip: number; request: number }[] = [];
  #open: DriverRequest[] = [];
  #isWanted = false;

  constructor(progress: RunProgress, onRequest: (request: DriverRequest) => void) {
    this.#progress = progress;
    this.#onRequest = onRequest;
    progress.machine.processor.tracepoints.listeners.push((address) => this.#onArrival(address));
  }

  setWanted(isWanted: boolean): void {
    this.#isWanted = isWanted;
    this.#progress.machine.processor.tracepoints.setEverywhere(this, isWanted);
  }

  #onArrival(address: number): void {
    const { memory, registers } = this.#progress.machine;
    if (!this.#isWanted || !registers.isRealMode) return;
    const index = this.#open.findLastIndex(({ caller }) => linear(caller.cs, caller.ip) === address);
    if (index >= 0) return this.#open.splice(index)[0]?.onReturn?.();

    const { cs, ip, ds, si, es, bx } = registers.all();
    const header = this.#recent.some((each) => each.cs === cs)
      ? this.#findHeader(cs, ip, ds === cs ? si : 0)
      : undefined;
    const entry = header === undefined ? undefined : memory.word(header + DEVICE.strategy);
    const strategy = this.#recent.find((each) => each.cs === cs && each.ip === entry);
    if (header === undefined || !strategy) {
      if (this.#recent.unshift({ cs, ip, request: linear(es, bx) }) > RECENT_ARRIVALS) this.#recent.pop();
      return;
    }
    const caller = { ip: memory.word(registers.linearSp), cs: memory.word(registers.linearSp + 2) };
    const request = { caller, buffers: () => this.#read(header, strategy.request) };
    this.#open = [...this.#open.slice(-MAX_OPEN_REQUESTS), request];
    this.#recent = [];
    this.#onRequest(request);
  }

  /** DOS points DS:SI at the header. Failing that, a driver's file starts with a list of its headers. */
  #findHeader(cs: number, interrupt: number, given: number): number | undefined {
    const { memory } = this.#progress.machine;
    const isIt = (offset: number): boolean => memory.word(linear(cs, offset) + DEVICE.interrupt) === interrupt;
    if (isIt(given)) return linear(cs, given);
    for (let offset = 0, count = 0; count < MAX_HEADERS_IN_FILE; offset = memory.word(linear(cs, offset)), count++) {
      if (isIt(offset)) return linear(cs, offset);
      if (memory.word(linear(cs, offset) + 2) !== cs) break;
    }
    return undefined;
  }

  #read(header: number, request: number): Record<string, string> {
    const { memory } = this.#progress.machine;
    // INIT has the line of CONFIG.SYS where the others have a count.
    const isInit = memory.byte(request + REQUEST.command) === DRIVER_COMMAND.init;
    const data = memory.pointer(request + (isInit ? REQUEST.count : REQUEST.buffer));
    const bytes = isInit ? MAX_BYTES.path : Math.min(memory.word(request + REQUEST.count), MAX_BYTES.data);
    return {
      [DRIVER_BUFFER.header]: memory.read(header, DEVICE.bytes).toString("hex"),
      [DRIVER_BUFFER.request]: memory.read(request, REQUEST.bytes).toString("hex"),
      [DRIVER_BUFFER.data]: memory.read(data, bytes).toString("hex"),
    };
  }
}
