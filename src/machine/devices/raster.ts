import { INSTRUCTIONS_PER_MS, type PortDevice } from "./device.js";

/** The bits of the VGA's input status register 1. */
const STATUS = { blank: 0x01, verticalRetrace: 0x08 };

const DOTS_PER_MS = [25_175, 28_322];
const CRTC = {
  horizontalTotal: 0x00,
  horizontalDisplayEnd: 0x01,
  verticalTotal: 0x06,
  overflow: 0x07,
  retraceStart: 0x10,
  retraceEnd: 0x11,
  verticalDisplayEnd: 0x12,
  modeControl: 0x17,
};
/** The bits of the overflow register that are bits 8 and 9 of each count of lines. */
const OVERFLOW = { verticalTotal: [0, 5], verticalDisplayEnd: [1, 6], retraceStart: [2, 7] } as const;
const CLOCKING = { eightDots: 0x01, halfClock: 0x08 };
const COUNTS_LINE_PAIRS = 0x04;

/** The VGA's registers that decide its timing. */
export interface RasterRegisters {
  crtc: Uint8Array;
  clockingMode: number;
  miscellaneousOutput: number;
}

export interface RasterWiring {
  /** In instructions. */
  now(): number;
  registers(): RasterRegisters;
  /** A read of the status also resets the attribute controller's flip-flop. */
  onRead(): void;
}

/** Where the VGA's beam is, by the clock and the mode's registers: the input status register 1. */
export class Raster implements PortDevice {
  readonly ports = [0x3ba, 0x3da];
  readonly state = {};
  readonly #wiring: RasterWiring;

  constructor(wiring: RasterWiring) {
    this.#wiring = wiring;
  }

  read(): number {
    this.#wiring.onRead();
    const { lineTime, shownPart, lines, shownLines, retraceStart, retraceLines } = timingOf(this.#wiring.registers());
    const position = (this.#wiring.now() / lineTime) % lines;
    const isRetrace = position >= retraceStart && position < retraceStart + retraceLines;
    const isBlank = isRetrace || position >= shownLines || position % 1 >= shownPart;
    return (isBlank ? STATUS.blank : 0) | (isRetrace ? STATUS.verticalRetrace : 0);
  }

  /** The feature control register, of which a VGA uses nothing. */
  write(): void {}

  /** The bits of `mask` stay as they are at `time` until at least this time. */
  steadyUntil(time: number, mask: number): number {
    const { lineTime, shownPart, lines, shownLines, retraceStart, retraceLines } = timingOf(this.#wiring.registers());
    const position = (time / lineTime) % lines;
    const edges = [retraceStart, retraceStart + retraceLines, lines];
    const line = Math.floor(position);
    if (mask & STATUS.blank && position < shownLines) edges.push(line + shownPart, line + 1);
    return Math.floor(time + lineTime * (Math.min(...edges.filter((edge) => edge > position)) - position));
  }
}

/** Times are in instructions. */
function timingOf({ crtc, clockingMode, miscellaneousOutput }: RasterRegisters) {
  const register = (name: keyof typeof CRTC): number => crtc[CRTC[name]] ?? 0;
  const overflow = register("overflow");
  const tenBits = (name: keyof typeof OVERFLOW): number =>
    register(name) | (((overflow >> OVERFLOW[name][0]) & 1) << 8) | (((overflow >> OVERFLOW[name][1]) & 1) << 9);
  const scale = register("modeControl") & COUNTS_LINE_PAIRS ? 2 : 1;
  const characters = register("horizontalTotal") + 5;
  const dots = characters * (clockingMode & CLOCKING.eightDots ? 8 : 9) * (clockingMode & CLOCKING.halfClock ? 2 : 1);
  const retraceStart = tenBits("retraceStart");
  return {
    lineTime: (dots * INSTRUCTIONS_PER_MS) / DOTS_PER_MS[(miscellaneousOutput >> 2) & 1]!,
    shownPart: (register("horizontalDisplayEnd") + 1) / characters,
    lines: scale * (tenBits("verticalTotal") + 2),
    shownLines: scale * (tenBits("verticalDisplayEnd") + 1),
    retraceStart: scale * retraceStart,
    // The retrace ends at the next line whose low four bits match.
    retraceLines: scale * ((register("retraceEnd") - retraceStart) & 0xf || 0x10),
  };
}
