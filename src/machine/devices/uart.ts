import { Capture } from "./capture.js";
import { portRange, type Wire, type PortDevice } from "./device.js";

const COM1 = 0x3f8;
const REGISTER = { data: 0, ier: 1, iir: 2, lcr: 3, mcr: 4, lsr: 5, msr: 6, scratch: 7 };
const IER = { received: 0x01, transmitted: 0x02, lineStatus: 0x04, modemStatus: 0x08, all: 0x0f };
const IIR = { modemStatus: 0, none: 1, transmitted: 2, received: 4, lineStatus: 6, timeout: 0x0c, fifos: 0xc0 };
const FCR = { enable: 0x01, clearReceiver: 0x02, clearTransmitter: 0x04, kept: 0xc1 };
const LCR = { wordLength: 0x03, sendBreak: 0x40, divisorLatch: 0x80 };
const MCR = { dtr: 0x01, rts: 0x02, out1: 0x04, out2: 0x08, loopback: 0x10, all: 0x1f };
const LSR = { dataReady: 0x01, overrun: 0x02, breakSeen: 0x10, transmitterEmpty: 0x60 };
const MSR = { cts: 0x10, dsr: 0x20, ring: 0x40, carrier: 0x80 };
const SHORTEST_WORD_BITS = 5;
const FIFO_BYTES = 16;
const TRIGGER_LEVELS = [1, 4, 8, 14];
const DIVISOR_9600_BAUD = 12;

export interface UartWiring {
  irq: Wire;
}

/**
 * COM1, a 16550A. The other end of its cable is always ready, takes each byte at once, and offers its next byte as
 * soon as the guest has read the last. So no byte is lost, at any baud rate. Each is cut to the word length.
 */
export class Uart implements PortDevice {
  readonly ports = portRange(COM1, 8);
  readonly sent = new Capture();
  readonly state = {
    sent: this.sent.state,
    /** What the other end sends, one character a byte, and how much of it the guest has read. */
    input: "",
    inputRead: 0,
    /** Bytes that came back in loopback mode. */
    looped: [] as number[],
    lastReceived: 0,
    divisor: DIVISOR_9600_BAUD,
    ier: 0,
    fcr: 0,
    /** As a BIOS leaves it that sets the port up: eight bits to a byte. */
    lcr: LCR.wordLength,
    mcr: MCR.out2,
    scratch: 0,
    modemChanges: 0,
    /** The bits of the line status that stay until it is read. */
    lineErrors: 0,
    isTransmitterInterrupt: false,
    /** How often the guest has looked at the line's status and found no byte, since it last sent or read one. */
    emptyReads: 0,
  };
  readonly #wiring: UartWiring;

  constructor(wiring: UartWiring) {
    this.#wiring = wiring;
  }

  /** How many bytes the other end has yet to get rid of. */
  get unread(): number {
    return this.state.input.length - this.state.inputRead;
  }

  /** The same, less a last line feed, which only completes a line end. */
  get unreadText(): number {
    return this.unread > 0 && this.state.input.endsWith("\n") ? this.unread - 1 : this.unread;
  }

  /** Gives the other end more bytes to send. */
  receive(bytes: Uint8Array): void {
    const { state } = this;
    state.input = state.input.slice(state.inputRead) + Buffer.from(bytes).toString("latin1");
    state.inputRead = 0;
    this.#driveIrq();
  }

  read(port: number): number {
    const value = this.#read(port - COM1);
    this.#driveIrq();
    return value;
  }

  write(port: number, value: number): void {
    const { state } = this;
    const register = port - COM1;
    const isDivisor = state.lcr & LCR.divisorLatch;
    const wasBreak = this.#isLoopingBreak;
    if (register === REGISTER.data && isDivisor) state.divisor = (state.divisor & 0xff00) | value;
    else if (register === REGISTER.ier && isDivisor) state.divisor = (state.divisor & 0xff) | (value << 8);
    else if (register === REGISTER.data) this.#transmit(value);
    else if (register === REGISTER.ier) this.#enableInterrupts(value & IER.all);
    else if (register === REGISTER.iir) this.#controlFifos(value);
    else if (register === REGISTER.lcr) state.lcr = value;
    else if (register === REGISTER.mcr) this.#controlModem(value & MCR.all);
    else if (register === REGISTER.scratch) state.scratch = value;
    if (this.#isLoopingBreak && !wasBreak) {
      state.lineErrors |= LSR.breakSeen;
      this.#loopBack(0);
    }
    this.#driveIrq();
  }

  get #isLoopingBreak(): boolean {
    return (this.state.lcr & LCR.sendBreak) !== 0 && (this.state.mcr & MCR.loopback) !== 0;
  }

  get #available(): number {
    return this.state.looped.length + (this.state.mcr & MCR.loopback ? 0 : this.unread);
  }

  get #modemLines(): number {
    const { mcr } = this.state;
    if (!(mcr & MCR.loopback)) return MSR.cts | MSR.dsr | MSR.carrier;
    const wire = (from: number, to: number): number => (mcr & from ? to : 0);
    return wire(MCR.rts, MSR.cts) | wire(MCR.dtr, MSR.dsr) | wire(MCR.out1, MSR.ring) | wire(MCR.out2, MSR.carrier);
  }

  /** The pending interrupt with the highest priority. */
  get #interrupt(): number {
    const { ier, fcr, lineErrors, isTransmitterInterrupt, modemChanges } = this.state;
    if (ier & IER.lineStatus && lineErrors) return IIR.lineStatus;
    if (ier & IER.received && this.#available > 0)
      return this.#available >= (TRIGGER_LEVELS[fcr >> 6] ?? 1) ? IIR.received : IIR.timeout;
    if (ier & IER.transmitted && isTransmitterInterrupt) return IIR.transmitted;
    return ier & IER.modemStatus && modemChanges ? IIR.modemStatus : IIR.none;
  }

  #read(register: number): number {
    const { state } = this;
    const isDivisor = state.lcr & LCR.divisorLatch;
    switch (register) {
      case REGISTER.data:
        return isDivisor ? state.divisor & 0xff : this.#takeByte();
      case REGISTER.ier:
        return isDivisor ? state.divisor >> 8 : state.ier;
      case REGISTER.iir: {
        const interrupt = this.#interrupt;
        if (interrupt === IIR.transmitted) state.isTransmitterInterrupt = false;
        return interrupt | (state.fcr & FCR.enable ? IIR.fifos : 0);
      }
      case REGISTER.lcr:
        return state.lcr;
      case REGISTER.mcr:
        return state.mcr;
      case REGISTER.lsr: {
        const status = (this.#available > 0 ? LSR.dataReady : 0) | state.lineErrors;
        state.lineErrors = 0;
        if (status === 0) state.emptyReads++;
        return LSR.transmitterEmpty | status;
      }
      case REGISTER.msr: {
        const status = this.#modemLines | state.modemChanges;
        state.modemChanges = 0;
        return status;
      }
      default:
        return state.scratch;
    }
  }

  #takeByte(): number {
    const { state } = this;
    if (this.#available === 0) return state.lastReceived;
    state.lastReceived = state.looped.shift() ?? this.#cut(state.input.charCodeAt(state.inputRead++));
    state.emptyReads = 0;
    // The next byte's interrupt is a new edge.
    this.#wiring.irq(false);
    return state.lastReceived;
  }

  #transmit(byte: number): void {
    const { state } = this;
    state.isTransmitterInterrupt = false;
    state.emptyReads = 0;
    this.#driveIrq();
    state.isTransmitterInterrupt = true;
    // A break holds the line down, whatever is sent.
    if (state.lcr & LCR.sendBreak) return;
    if (state.mcr & MCR.loopback) this.#loopBack(this.#cut(byte));
    else this.sent.push(this.#cut(byte));
  }

  #loopBack(byte: number): void {
    const { state } = this;
    const hasFifo = state.fcr & FCR.enable;
    if (state.looped.length < (hasFifo ? FIFO_BYTES : 1)) return void state.looped.push(byte);
    state.lineErrors |= LSR.overrun;
    if (!hasFifo) state.looped[0] = byte;
  }

  #cut(byte: number): number {
    return byte & ((1 << (SHORTEST_WORD_BITS + (this.state.lcr & LCR.wordLength))) - 1);
  }

  #enableInterrupts(ier: number): void {
    if (ier & ~this.state.ier & IER.transmitted) this.state.isTransmitterInterrupt = true;
    this.state.ier = ier;
  }

  #controlFifos(fcr: number): void {
    const { state } = this;
    const isSwitched = (fcr ^ state.fcr) & FCR.enable;
    if (isSwitched || (fcr & FCR.enable && fcr & FCR.clearReceiver)) state.looped = [];
    if (isSwitched || (fcr & FCR.enable && fcr & FCR.clearTransmitter)) state.isTransmitterInterrupt = true;
    state.fcr = fcr & FCR.enable ? fcr & FCR.kept : 0;
  }

  #controlModem(mcr: number): void {
    const before = this.#modemLines;
    this.state.mcr = mcr;
    // The ring indicator is flagged only as it ends.
    this.state.modemChanges |= ((before ^ this.#modemLines) & ~(this.#modemLines & MSR.ring)) >> 4;
  }

  /** On a PC, OUT2 connects the chip to its IRQ, and loopback mode turns that pin off. */
  #driveIrq(): void {
    const isConnected = (this.state.mcr & (MCR.out2 | MCR.loopback)) === MCR.out2;
    this.#wiring.irq(isConnected && this.#interrupt !== IIR.none);
  }
}
