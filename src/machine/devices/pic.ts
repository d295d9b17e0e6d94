import type { Wire, PortDevice } from "./device.js";

const PORT = { master: 0x20, slave: 0xa0, masterElcr: 0x4d0, slaveElcr: 0x4d1 };
const CASCADE = 2;
const SPURIOUS = 7;
const ICW1 = { marker: 0x10, hasIcw4: 0x01, single: 0x02, level: 0x08 };
const ICW4 = { x86: 0x01, autoEoi: 0x02, specialFullyNested: 0x10 };
const OCW2 = { endOfInterrupt: 0x20, specific: 0x40, rotate: 0x80 };
const OCW3 = { marker: 0x08, isr: 0x01, select: 0x02, poll: 0x04, specialMask: 0x20, setSpecialMask: 0x40 };
const POLL_HAS_REQUEST = 0x80;
/** The timer, the keyboard, the cascade, the real-time clock and the coprocessor are always edge-triggered. */
const ELCR_MASK = { master: 0xf8, slave: 0xde };

export interface PicWiring {
  /** The processor's INTR pin. */
  intr: Wire;
  onUnsupportedMode(): void;
}

type Chip = ReturnType<typeof createChip>;

/** The AT's two cascaded 8259A interrupt controllers, with the PIIX's edge/level control registers. */
export class Pic implements PortDevice {
  readonly ports = [PORT.master, PORT.master + 1, PORT.slave, PORT.slave + 1, PORT.masterElcr, PORT.slaveElcr];
  readonly state = { master: createChip(1 << CASCADE), slave: createChip(0), isRequesting: false };
  readonly #wiring: PicWiring;

  constructor(wiring: PicWiring) {
    this.#wiring = wiring;
  }

  setIrq(irq: number, isHigh: boolean): void {
    setInput(this.#chipOf(irq), irq & 7, isHigh);
    this.#update();
  }

  isMasked(irq: number): boolean {
    return (this.#chipOf(irq).imr & (1 << (irq & 7))) !== 0;
  }

  isInService(irq: number): boolean {
    return (this.#chipOf(irq).isr & (1 << (irq & 7))) !== 0;
  }

  /** The interrupt acknowledge cycle, which gives the vector. */
  acknowledge(): number {
    const { master, slave } = this.state;
    const input = accept(master);
    const isCascaded = input === CASCADE && !master.isSingle;
    const vector = isCascaded ? slave.base + (accept(slave) ?? SPURIOUS) : master.base + (input ?? SPURIOUS);
    // The slave's output drops during the cycle, so its next request is a new edge.
    if (isCascaded) setInput(master, CASCADE, false);
    this.#update();
    return vector;
  }

  read(port: number): number {
    const { master, slave } = this.state;
    if (port === PORT.masterElcr) return master.elcr;
    if (port === PORT.slaveElcr) return slave.elcr;
    const chip = port < PORT.slave ? master : slave;
    if (!chip.isPolled) return port & 1 ? chip.imr : chip.readsIsr ? chip.isr : chip.irr;
    chip.isPolled = false;
    const input = accept(chip);
    this.#update();
    return input === undefined ? 0 : POLL_HAS_REQUEST | input;
  }

  write(port: number, value: number): void {
    const { master, slave } = this.state;
    const chip = port < PORT.slave ? master : slave;
    if (port === PORT.masterElcr) master.elcr = value & ELCR_MASK.master;
    else if (port === PORT.slaveElcr) slave.elcr = value & ELCR_MASK.slave;
    else if (port & 1) this.#writeData(chip, value);
    else if (value & ICW1.marker) this.#initialize(chip, value);
    else if (value & OCW3.marker) writeOcw3(chip, value);
    else writeOcw2(chip, value);
    this.#update();
  }

  #initialize(chip: Chip, icw1: number): void {
    const { inputs, elcr, base } = chip;
    const isSingle = (icw1 & ICW1.single) !== 0;
    const expected = [2, ...(isSingle ? [] : [3]), ...(icw1 & ICW1.hasIcw4 ? [4] : [])];
    Object.assign(chip, createChip(chip.slaves), { inputs, elcr, base, isSingle, expected, irr: inputs & elcr });
    // Without ICW4 the chip answers as to an 8080.
    if (icw1 & ICW1.level || !(icw1 & ICW1.hasIcw4)) this.#wiring.onUnsupportedMode();
  }

  #writeData(chip: Chip, value: number): void {
    const icw = chip.expected.shift();
    if (icw === undefined) chip.imr = value;
    else if (icw === 2) chip.base = value & 0xf8;
    else if (icw === 3) {
      const isAsWired = chip.slaves ? value === chip.slaves : (value & 7) === CASCADE;
      if (!isAsWired) this.#wiring.onUnsupportedMode();
    } else {
      chip.isAutoEoi = (value & ICW4.autoEoi) !== 0;
      chip.isSpecialFullyNested = (value & ICW4.specialFullyNested) !== 0;
      if (!(value & ICW4.x86)) this.#wiring.onUnsupportedMode();
    }
  }

  #update(): void {
    const { state } = this;
    const isSlaveRequesting = nextRequest(state.slave) !== undefined;
    setInput(state.master, CASCADE, isSlaveRequesting);
    if (!isSlaveRequesting) state.master.irr &= ~(1 << CASCADE);
    state.isRequesting = nextRequest(state.master) !== undefined;
    this.#wiring.intr(state.isRequesting);
  }

  #chipOf(irq: number): Chip {
    return irq < 8 ? this.state.master : this.state.slave;
  }
}

/** `slaves` has a bit for each input that another 8259A drives. */
function createChip(slaves: number) {
  return {
    slaves,
    inputs: 0,
    irr: 0,
    isr: 0,
    imr: 0,
    elcr: 0,
    base: 0,
    /** The input with the highest priority. */
    first: 0,
    /** The numbers of the initialization words still to come. */
    expected: [] as number[],
    isSingle: false,
    isAutoEoi: false,
    rotatesOnAutoEoi: false,
    isSpecialFullyNested: false,
    isSpecialMask: false,
    isPolled: false,
    readsIsr: false,
  };
}

function setInput(chip: Chip, input: number, isHigh: boolean): void {
  const bit = 1 << input;
  if (isHigh) chip.irr |= bit & (~chip.inputs | chip.elcr);
  else chip.irr &= ~(bit & chip.elcr);
  chip.inputs = isHigh ? chip.inputs | bit : chip.inputs & ~bit;
}

function highestOf({ first }: Chip, bits: number): number | undefined {
  for (let rank = 0; bits !== 0 && rank < 8; rank++) if (bits & (1 << ((first + rank) & 7))) return (first + rank) & 7;
  return undefined;
}

function unmaskedInService({ isr, imr, isSpecialMask }: Chip): number {
  return isSpecialMask ? isr & ~imr : isr;
}

/** The unmasked request that outranks all that is in service. */
function nextRequest(chip: Chip): number | undefined {
  const requests = chip.irr & ~chip.imr;
  if (requests === 0) return undefined;
  const inService = unmaskedInService(chip) & ~(chip.isSpecialFullyNested ? chip.slaves & requests : 0);
  const input = highestOf(chip, requests | inService);
  return input === undefined || inService & (1 << input) ? undefined : input;
}

function accept(chip: Chip): number | undefined {
  const input = nextRequest(chip);
  if (input === undefined) return undefined;
  chip.irr &= ~(1 << input) | chip.elcr;
  if (!chip.isAutoEoi) chip.isr |= 1 << input;
  else if (chip.rotatesOnAutoEoi) chip.first = (input + 1) & 7;
  return input;
}

function writeOcw2(chip: Chip, value: number): void {
  const rotates = (value & OCW2.rotate) !== 0;
  if (!(value & (OCW2.endOfInterrupt | OCW2.specific))) {
    chip.rotatesOnAutoEoi = rotates;
    return;
  }
  const input = value & OCW2.specific ? value & 7 : highestOf(chip, unmaskedInService(chip));
  if (input === undefined) return;
  if (value & OCW2.endOfInterrupt) chip.isr &= ~(1 << input);
  if (rotates) chip.first = (input + 1) & 7;
}

function writeOcw3(chip: Chip, value: number): void {
  chip.isPolled = (value & OCW3.poll) !== 0;
  if (value & OCW3.select) chip.readsIsr = (value & OCW3.isr) !== 0;
  if (value & OCW3.setSpecialMask) chip.isSpecialMask = (value & OCW3.specialMask) !== 0;
}
