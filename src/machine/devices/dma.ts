import { OPEN_BUS, portRange, type PortDevice } from "./device.js";

const PORT = { pages: 0x80, secondChip: 0xc0 };
/** The page register of each channel. The others keep what is written, such as a BIOS's progress at 80h. */
const PAGE_OF_CHANNEL = [7, 3, 1, 2, 0xf, 0xb, 9, 0xa];
const CHANNELS_PER_CHIP = 4;
const ALL_CHANNELS = 0x0f;
/** The first chip reaches the bus through this channel of the second. */
const CASCADE = 4;
const WRITTEN = {
  command: 8,
  request: 9,
  mask: 10,
  mode: 11,
  clearFlipFlop: 12,
  masterClear: 13,
  clearMasks: 14,
  masks: 15,
};
const READ = { status: 8, temporary: 13, masks: 15 };
const COMMAND = { memoryToMemory: 0x01, disable: 0x04 };
/** In the request and the mask register. */
const SET_BIT = 0x04;
const MODE = { direction: 0x0c, autoInitialize: 0x10, decrement: 0x20, kind: 0xc0 };
const KIND = { single: 0x40, block: 0x80 };
export const DIRECTION = { verify: 0x00, toMemory: 0x04, fromMemory: 0x08 } as const;

export interface DmaWiring {
  readPhysical(address: number): number;
  writePhysical(address: number, value: number): void;
  onMemoryToMemory(): void;
}

type Chip = ReturnType<typeof createChip>;

/** The AT's two 8237As and their page registers. A transfer takes no time. */
export class Dma implements PortDevice {
  readonly ports = [
    ...portRange(0, 16),
    ...portRange(PORT.pages, 16),
    ...portRange(0, 16).map((register) => PORT.secondChip + 2 * register),
  ];
  readonly state = { chips: [createChip(), createChip()], pages: new Uint8Array(16) };
  readonly #wiring: DmaWiring;

  constructor(wiring: DmaWiring) {
    this.#wiring = wiring;
  }

  /**
   * A device asks for one cycle, and offers `byte`. Gives the byte that was on the bus, and whether the count has run
   * out. Gives nothing if the channel is masked or off.
   */
  cycle(channel: number, byte = OPEN_BUS): { byte: number; isLast: boolean } | undefined {
    if (this.#chipOf(channel).masks & bitOf(channel) || !this.#hasBus(channel)) return undefined;
    return this.#cycle(channel, byte);
  }

  /** Leaves a channel of the first chip as a BIOS does that has set it up for `length` bytes, of which `done` were moved. */
  showTransfer(channel: number, direction: number, address: number, length: number, done: number): void {
    const chip = this.#chipOf(channel);
    const [baseAddress, baseCount] = [address & 0xffff, (length - 1) & 0xffff];
    const current = { address: (baseAddress + done) & 0xffff, count: (baseCount - done) & 0xffff };
    chip.channels[channel] = { ...current, baseAddress, baseCount, mode: KIND.single | direction };
    this.state.pages[PAGE_OF_CHANNEL[channel]!] = address >> 16;
    chip.isHighByte = false;
    chip.masks &= ~bitOf(channel);
    if (done >= length) this.#endCount(channel);
  }

  read(port: number): number {
    if (isPagePort(port)) return this.state.pages[port - PORT.pages]!;
    const { chip, register } = this.#decode(port);
    const channel = chip.channels[register >> 1];
    if (channel) return ((register & 1 ? channel.count : channel.address) >> takeShift(chip)) & 0xff;
    if (register === READ.masks) return chip.masks;
    if (register !== READ.status) return register === READ.temporary ? 0 : OPEN_BUS;
    const status = (chip.requests << CHANNELS_PER_CHIP) | chip.finished;
    chip.finished = 0;
    return status;
  }

  write(port: number, value: number): void {
    if (isPagePort(port)) this.state.pages[port - PORT.pages] = value;
    else {
      const { chip, register } = this.#decode(port);
      writeRegister(chip, register, value);
      if (register === WRITTEN.command && value & COMMAND.memoryToMemory) this.#wiring.onMemoryToMemory();
      this.#serveRequests();
    }
  }

  /** A request by software heeds no mask, but needs block mode. No device drives the bus for it. */
  #serveRequests(): void {
    for (const channel of PAGE_OF_CHANNEL.keys()) {
      const chip = this.#chipOf(channel);
      const isBlock = (chip.channels[channel % CHANNELS_PER_CHIP]!.mode & MODE.kind) === KIND.block;
      while (chip.requests & bitOf(channel) && isBlock && this.#hasBus(channel)) this.#cycle(channel, OPEN_BUS);
    }
  }

  #cycle(number: number, offered: number): { byte: number; isLast: boolean } {
    const channel = this.#chipOf(number).channels[number % CHANNELS_PER_CHIP]!;
    const page = this.state.pages[PAGE_OF_CHANNEL[number]!]!;
    // The second chip moves words, and counts its addresses in them.
    const isWide = number >= CHANNELS_PER_CHIP;
    const address = isWide ? ((page & ~1) << 16) | (channel.address << 1) : (page << 16) | channel.address;
    const direction = channel.mode & MODE.direction;
    if (direction === DIRECTION.toMemory) this.#wiring.writePhysical(address, offered);
    if (direction === DIRECTION.toMemory && isWide) this.#wiring.writePhysical(address + 1, OPEN_BUS);
    const byte = direction === DIRECTION.fromMemory ? this.#wiring.readPhysical(address) : offered;
    const isLast = channel.count === 0;
    channel.address = (channel.address + (channel.mode & MODE.decrement ? -1 : 1)) & 0xffff;
    channel.count = (channel.count - 1) & 0xffff;
    if (isLast) this.#endCount(number);
    return { byte, isLast };
  }

  #endCount(number: number): void {
    const chip = this.#chipOf(number);
    const channel = chip.channels[number % CHANNELS_PER_CHIP]!;
    chip.finished |= bitOf(number);
    chip.requests &= ~bitOf(number);
    if (channel.mode & MODE.autoInitialize)
      Object.assign(channel, { address: channel.baseAddress, count: channel.baseCount });
    else chip.masks |= bitOf(number);
  }

  #hasBus(channel: number): boolean {
    if (this.#chipOf(channel).command & COMMAND.disable) return false;
    return channel >= CASCADE || (!(this.#chipOf(CASCADE).masks & bitOf(CASCADE)) && this.#hasBus(CASCADE));
  }

  #chipOf(channel: number): Chip {
    return this.state.chips[Math.floor(channel / CHANNELS_PER_CHIP)]!;
  }

  #decode(port: number): { chip: Chip; register: number } {
    const isSecond = port >= PORT.secondChip;
    return { chip: this.state.chips[Number(isSecond)]!, register: isSecond ? (port - PORT.secondChip) / 2 : port };
  }
}

function createChip() {
  const createChannel = () => ({ address: 0, count: 0, baseAddress: 0, baseCount: 0, mode: 0 });
  return { channels: Array.from({ length: CHANNELS_PER_CHIP }, createChannel), ...cleared() };
}

/** `finished` has a bit for each channel whose count has run out since the status was read. */
function cleared() {
  return { command: 0, requests: 0, finished: 0, masks: ALL_CHANNELS, isHighByte: false };
}

function writeRegister(chip: Chip, register: number, value: number): void {
  const channel = chip.channels[register >> 1];
  const withBit = (bits: number): number => (value & SET_BIT ? bits | bitOf(value) : bits & ~bitOf(value));
  if (channel) {
    const shift = takeShift(chip);
    const names = register & 1 ? (["count", "baseCount"] as const) : (["address", "baseAddress"] as const);
    for (const name of names) channel[name] = (channel[name] & ~(0xff << shift)) | (value << shift);
  } else if (register === WRITTEN.command) chip.command = value;
  else if (register === WRITTEN.request) chip.requests = withBit(chip.requests);
  else if (register === WRITTEN.mask) chip.masks = withBit(chip.masks);
  else if (register === WRITTEN.mode) chip.channels[value % CHANNELS_PER_CHIP]!.mode = value;
  else if (register === WRITTEN.clearFlipFlop) chip.isHighByte = false;
  else if (register === WRITTEN.masterClear) Object.assign(chip, cleared());
  else chip.masks = register === WRITTEN.clearMasks ? 0 : value & ALL_CHANNELS;
}

/** Addresses and counts pass low byte first, by a flip-flop that all of a chip's share. */
function takeShift(chip: Chip): number {
  chip.isHighByte = !chip.isHighByte;
  return chip.isHighByte ? 0 : 8;
}

function bitOf(channel: number): number {
  return 1 << (channel % CHANNELS_PER_CHIP);
}

function isPagePort(port: number): boolean {
  return port >= PORT.pages && port < PORT.secondChip;
}
