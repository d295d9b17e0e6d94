import type { MouseMove } from "../../contract/script-items.js";
import { INSTRUCTIONS_PER_MS } from "./device.js";

const COMMAND = {
  scaling1: 0xe6,
  scaling2: 0xe7,
  setResolution: 0xe8,
  status: 0xe9,
  streamMode: 0xea,
  readData: 0xeb,
  leaveWrapMode: 0xec,
  wrapMode: 0xee,
  remoteMode: 0xf0,
  identify: 0xf2,
  setSampleRate: 0xf3,
  enable: 0xf4,
  disable: 0xf5,
  setDefaults: 0xf6,
  reset: 0xff,
};
const STATUS = { scaling2: 0x10, enabled: 0x20, remote: 0x40 };
/** The commands that only clear and set bits of the status. */
const SWITCHES: Record<number, [clear: number, set: number]> = {
  [COMMAND.scaling1]: [STATUS.scaling2, 0],
  [COMMAND.scaling2]: [0, STATUS.scaling2],
  [COMMAND.streamMode]: [STATUS.remote, 0],
  [COMMAND.remoteMode]: [0, STATUS.remote],
  [COMMAND.disable]: [STATUS.enabled, 0],
  [COMMAND.enable]: [0, STATUS.enabled],
};
const REPLY = { acknowledge: 0xfa, selfTestPassed: 0xaa, resend: 0xfe };
const DEFAULTS = { status: 0, resolution: 2, sampleRate: 100 };
/** The first byte of a packet. */
const HEADER = { left: 0x01, right: 0x02, always: 0x08, leftward: 0x10, downward: 0x20 };
/** The same buttons in the answer to a request for the status. */
const STATUS_BUTTON = { left: 0x04, right: 0x01 };
/** A packet could carry twice as much, but some drivers read each count as a signed byte. */
const MOST_COUNTS = 127;
/** What 2:1 scaling makes of small counts. Larger ones are doubled. */
const SCALED = [0, 1, 1, 3, 6, 9];
const SLOWEST_RATE = 10;
const AT_REST = { dx: 0, dy: 0, hasNews: false };
/** Drivers ask for a wheel, and then for two more buttons, by setting these sample rates in a row. */
const IDENTITIES: Record<string, number> = { "200,100,80": 3, "200,200,80": 4 };

/** A PS/2 mouse. */
export class Mouse {
  readonly state = {
    ...DEFAULTS,
    replies: [] as number[],
    /** The command whose parameter is to come. */
    command: 0,
    identity: 0,
    lastRates: [] as number[],
    isWrapping: false,
    /** The movement that has yet to be reported, to the right and up. */
    ...AT_REST,
    left: false,
    right: false,
    /** What is left to send of a report. */
    packet: [] as number[],
    /** In instructions. */
    nextReport: 0,
  };

  /** Whether a driver has asked for reports, or fetches them itself. */
  get isInUse(): boolean {
    return (this.state.status & (STATUS.enabled | STATUS.remote)) !== 0;
  }

  /** The time, in instructions, from which `takeByte` has one. */
  get nextByteAt(): number {
    const { packet, hasNews, status, isWrapping, nextReport } = this.state;
    if (packet.length > 0) return 0;
    const isStreaming = (status & (STATUS.enabled | STATUS.remote)) === STATUS.enabled && !isWrapping;
    return hasNews && isStreaming ? nextReport : Infinity;
  }

  /** Gives the milliseconds that it takes to report. */
  move({ dx, dy, left, right }: MouseMove): number {
    const { state } = this;
    Object.assign(state, { dx: state.dx + dx, dy: state.dy - dy, left, right, hasNews: true });
    return this.#periodMs * Math.ceil(Math.max(Math.abs(dx), Math.abs(dy), 1) / MOST_COUNTS);
  }

  takeByte(now: number): number {
    const { state } = this;
    if (state.packet.length === 0) {
      state.packet = this.#report((state.status & STATUS.scaling2) !== 0);
      state.nextReport = now + Math.ceil(this.#periodMs * INSTRUCTIONS_PER_MS);
    }
    return state.packet.shift() ?? 0;
  }

  receive(byte: number): void {
    const { state } = this;
    const { command } = state;
    state.command = 0;
    if (state.isWrapping && byte !== COMMAND.leaveWrapMode && byte !== COMMAND.reset) {
      state.replies = [byte];
      return;
    }
    const data = command ? this.#takeParameter(command, byte) : this.#execute(byte);
    state.replies = data ? [REPLY.acknowledge, ...data] : [REPLY.resend];
    state.packet = [];
    if (byte !== COMMAND.readData) Object.assign(state, AT_REST);
  }

  get #periodMs(): number {
    return 1000 / Math.max(this.state.sampleRate, SLOWEST_RATE);
  }

  /** A packet with as much of the movement as it can carry. */
  #report(isScaled: boolean): number[] {
    const { state } = this;
    const [dx = 0, dy = 0] = [state.dx, state.dy].map((count) => Math.max(-MOST_COUNTS, Math.min(count, MOST_COUNTS)));
    state.dx -= dx;
    state.dy -= dy;
    state.hasNews = state.dx !== 0 || state.dy !== 0;
    const signs = (dx < 0 ? HEADER.leftward : 0) | (dy < 0 ? HEADER.downward : 0);
    const scale = (count: number): number => Math.sign(count) * (SCALED[Math.abs(count)] ?? 2 * Math.abs(count));
    const counts = [dx, dy].map((count) => (isScaled ? scale(count) : count) & 0xff);
    return [HEADER.always | signs | this.#buttons(HEADER), ...counts, ...(state.identity ? [0] : [])];
  }

  #buttons({ left, right }: { left: number; right: number }): number {
    return (this.state.left ? left : 0) | (this.state.right ? right : 0);
  }

  /** Gives what follows the acknowledgement, or nothing for a byte that is no command. */
  #execute(command: number): number[] | undefined {
    const { state } = this;
    const bits = SWITCHES[command];
    state.isWrapping = command === COMMAND.wrapMode;
    if (bits) state.status = (state.status & ~bits[0]) | bits[1];
    else if (command === COMMAND.setResolution || command === COMMAND.setSampleRate) state.command = command;
    else if (command === COMMAND.setDefaults) Object.assign(state, DEFAULTS);
    else if (command === COMMAND.status)
      return [state.status | this.#buttons(STATUS_BUTTON), state.resolution, state.sampleRate];
    else if (command === COMMAND.readData) return this.#report(false);
    else if (command === COMMAND.identify) return [state.identity];
    else if (command === COMMAND.reset) {
      Object.assign(state, DEFAULTS, { identity: 0 });
      return [REPLY.selfTestPassed, state.identity];
    } else if (command !== COMMAND.wrapMode && command !== COMMAND.leaveWrapMode) return undefined;
    return [];
  }

  #takeParameter(command: number, value: number): number[] {
    const { state } = this;
    if (command === COMMAND.setResolution) {
      state.resolution = value;
    } else {
      state.sampleRate = value;
      state.lastRates = [...state.lastRates.slice(-2), value];
      state.identity = IDENTITIES[state.lastRates.join()] ?? state.identity;
    }
    return [];
  }
}
