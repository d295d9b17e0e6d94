import type { MouseMove } from "../../contract/script-items.js";
import { INSTRUCTIONS_PER_MS, type Wire, type PortDevice } from "./device.js";
import { Keyboard, type Keystroke } from "./keyboard.js";
import { Mouse } from "./mouse.js";
import { takeTranslated } from "./scan-code-sets.js";

const PORT = { data: 0x60, command: 0x64 };
const COMMAND = {
  readRam: 0x20,
  writeRam: 0x60,
  disableMouse: 0xa7,
  enableMouse: 0xa8,
  disableKeyboard: 0xad,
  enableKeyboard: 0xae,
  readOutputPort: 0xd0,
  writeOutputPort: 0xd1,
  writeKeyboardBuffer: 0xd2,
  writeMouseBuffer: 0xd3,
  writeToMouse: 0xd4,
  closeA20: 0xdd,
  openA20: 0xdf,
  pulse: 0xf0,
};
const SELF_TEST = 0xaa;
/** No password is set; the tests of the mouse's line, the controller and the keyboard's line pass; the input port; the test inputs. */
const FIXED_REPLIES: Record<number, number> = { 0xa4: 0xf1, 0xa9: 0, [SELF_TEST]: 0x55, 0xab: 0, 0xc0: 0x80, 0xe0: 0 };
const RAM_BYTES = 32;
/** The command byte, which is the first of the controller's RAM. */
const MODE = { keyboardIrq: 0x01, mouseIrq: 0x02, noKeyboard: 0x10, noMouse: 0x20, translate: 0x40 };
const STATUS = { full: 0x01, system: 0x04, command: 0x08, unlocked: 0x10, mouse: 0x20 };
const OUTPUT_PORT = { notReset: 0x01, a20: 0x02, initial: 0xcf };
/**
 * The time from the guest's reading one byte of a key to the next. It is longer while IRQ 1 is in service, since a
 * handler may read port 60h and then pass on to another that reads it again.
 */
const BYTE_GAP = { usual: 0.1 * INSTRUCTIONS_PER_MS, inService: INSTRUCTIONS_PER_MS };
/** How long a key stays down after the guest has read its make code, unless another is pressed. */
const HOLD = 20 * INSTRUCTIONS_PER_MS;

export interface KeyboardControllerWiring {
  /** In instructions. */
  now(): number;
  keyboardIrq: Wire;
  mouseIrq: Wire;
  isKeyboardIrqInService(): boolean;
  a20: Wire;
  reset(): void;
  /** The time of the next interrupt may have changed. */
  reschedule(): void;
  onUnsupportedCommand(): void;
}

/** The 8042, with the keyboard and the mouse behind it. */
export class KeyboardController implements PortDevice {
  readonly ports = [PORT.data, PORT.command];
  readonly state;
  readonly #keyboard: Keyboard;
  readonly mouse = new Mouse();
  readonly #wiring: KeyboardControllerWiring;

  constructor(wiring: KeyboardControllerWiring) {
    this.#wiring = wiring;
    this.#keyboard = new Keyboard(wiring.onUnsupportedCommand);
    this.state = {
      keyboard: this.#keyboard.state,
      mouse: this.mouse.state,
      ram: new Uint8Array(RAM_BYTES).fill(MODE.keyboardIrq | MODE.mouseIrq, 0, 1),
      status: STATUS.command | STATUS.unlocked,
      output: 0,
      /** The controller's own answer, while the output buffer is still full. */
      reply: null as { byte: number; isMouse: boolean } | null,
      outputPort: OUTPUT_PORT.initial,
      /** The command whose parameter is to come. */
      command: 0,
      lastRead: 0,
      /** Whether the key that is down stays so until it is released. */
      isKeyHeld: false,
      /** How often the guest has read a port and found nothing new, since it last wrote to one. */
      emptyReads: 0,
    };
  }

  /** Whether a byte of a key is still on its way to the guest. */
  get isBusy(): boolean {
    return this.state.keyboard.codes.length > 0 || (this.state.status & (STATUS.full | STATUS.mouse)) === STATUS.full;
  }

  /** What port 60h reads as. */
  get lastByte(): number {
    return this.state.output;
  }

  /** Lets go of any key that is down, and presses this one. */
  press(keystroke: Keystroke, isHeld = false): void {
    this.#keyboard.press(keystroke);
    this.state.isKeyHeld = isHeld;
    this.#settle();
  }

  /** Lets go of any key that is down. */
  release(): void {
    this.#keyboard.release();
    this.#settle();
  }

  /** Gives the milliseconds that the mouse takes to report it. */
  moveMouse(move: MouseMove): number {
    const ms = this.mouse.move(move);
    this.#settle();
    return ms;
  }

  /** Port 92h drives the same line, and the output port shows it. */
  noteA20(isOpen: boolean): void {
    this.state.outputPort = (this.state.outputPort & ~OUTPUT_PORT.a20) | (isOpen ? OUTPUT_PORT.a20 : 0);
  }

  /** Fills the output buffer if a byte is due, and gives the time at which one next may be. */
  update(): number {
    const { state } = this;
    const { keyboard, mouse, reply } = state;
    if (state.status & STATUS.full) return Infinity;
    state.reply = null;
    if (reply) this.#fill(reply.byte, reply.isMouse);
    else if (keyboard.replies.length > 0) this.#fillFromKeyboard(keyboard.replies);
    else if (mouse.replies.length > 0) this.#fill(mouse.replies.shift() ?? 0, true);
    else {
      const keyDue = keyboard.isScanning && !(this.#mode & MODE.noKeyboard) ? this.#sendKey() : Infinity;
      const mouseDue = state.status & STATUS.full || this.#mode & MODE.noMouse ? Infinity : this.#sendMovement();
      return Math.min(keyDue, mouseDue);
    }
    return Infinity;
  }

  read(port: number): number {
    const { state } = this;
    const { output, status } = state;
    if (!(status & STATUS.full)) state.emptyReads++;
    if (port === PORT.command) return status;
    if (status & STATUS.full) {
      state.status &= ~(STATUS.full | STATUS.mouse);
      state.lastRead = this.#wiring.now();
      this.#settle();
    }
    return output;
  }

  write(port: number, value: number): void {
    const { command } = this.state;
    this.state.command = this.state.emptyReads = 0;
    if (port === PORT.command) this.#execute(value);
    else this.#takeData(command, value);
    this.#settle();
  }

  get #mode(): number {
    return this.state.ram[0] ?? 0;
  }

  set #mode(mode: number) {
    this.state.ram[0] = mode;
  }

  #execute(command: number): void {
    const { state } = this;
    const group = command - (command % RAM_BYTES);
    const fixed = FIXED_REPLIES[command];
    if (command === SELF_TEST) state.status |= STATUS.system;
    if (fixed !== undefined) this.#reply(fixed);
    else if (group === COMMAND.readRam) this.#reply(state.ram[command % RAM_BYTES] ?? 0);
    else if (group === COMMAND.writeRam) state.command = command;
    else if (command === COMMAND.disableMouse) this.#mode |= MODE.noMouse;
    else if (command === COMMAND.enableMouse) this.#mode &= ~MODE.noMouse;
    else if (command === COMMAND.disableKeyboard) this.#mode |= MODE.noKeyboard;
    else if (command === COMMAND.enableKeyboard) this.#mode &= ~MODE.noKeyboard;
    else if (command === COMMAND.readOutputPort) this.#reply(state.outputPort);
    else if (command >= COMMAND.writeOutputPort && command <= COMMAND.writeToMouse) state.command = command;
    else if (command === COMMAND.closeA20 || command === COMMAND.openA20) this.#wiring.a20(command === COMMAND.openA20);
    else if (command < COMMAND.pulse) this.#wiring.onUnsupportedCommand();
    else if (!(command & OUTPUT_PORT.notReset)) this.#wiring.reset();
  }

  #takeData(command: number, value: number): void {
    const { state } = this;
    if (command === 0) {
      this.#mode &= ~MODE.noKeyboard;
      this.#keyboard.receive(value);
    } else if (command === COMMAND.writeToMouse) {
      this.#mode &= ~MODE.noMouse;
      this.mouse.receive(value);
    } else if (command === COMMAND.writeOutputPort) {
      state.outputPort = value;
      this.#wiring.a20((value & OUTPUT_PORT.a20) !== 0);
      if (!(value & OUTPUT_PORT.notReset)) this.#wiring.reset();
    } else if (command === COMMAND.writeKeyboardBuffer || command === COMMAND.writeMouseBuffer) {
      this.#reply(value, command === COMMAND.writeMouseBuffer);
    } else {
      state.ram[command % RAM_BYTES] = value;
    }
  }

  /** Gives the time at which the keyboard's next byte is due, if that is yet to come. */
  #sendKey(): number {
    const { keyboard, lastRead, isKeyHeld } = this.state;
    if (keyboard.codes.length === 0 && (keyboard.held.length === 0 || isKeyHeld)) return Infinity;
    const now = this.#wiring.now();
    const isHeldBack = now >= lastRead + BYTE_GAP.usual && this.#wiring.isKeyboardIrqInService();
    const due = lastRead + (keyboard.codes.length === 0 ? HOLD : isHeldBack ? BYTE_GAP.inService : BYTE_GAP.usual);
    if (now < due) return due;
    if (keyboard.codes.length === 0) this.#keyboard.release();
    this.#fillFromKeyboard(keyboard.codes);
    return Infinity;
  }

  /** The same for the mouse, whose bytes take as long as a key's do while its handler runs. */
  #sendMovement(): number {
    const due = Math.max(this.mouse.nextByteAt, this.state.lastRead + BYTE_GAP.inService);
    if (due === Infinity || this.#wiring.now() < due) return due;
    this.#fill(this.mouse.takeByte(this.#wiring.now()), true);
    return Infinity;
  }

  #reply(byte: number, isMouse = false): void {
    this.state.reply = { byte, isMouse };
  }

  #fillFromKeyboard(queue: number[]): void {
    this.state.keyboard.lastSent = queue[0] ?? 0;
    this.#fill(this.#mode & MODE.translate ? takeTranslated(queue) : (queue.shift() ?? 0), false);
  }

  #fill(byte: number, isMouse: boolean): void {
    this.state.output = byte;
    this.state.status |= STATUS.full | (isMouse ? STATUS.mouse : 0);
    this.#driveIrqs();
  }

  #settle(): void {
    this.#driveIrqs();
    if (this.update() !== Infinity) this.#wiring.reschedule();
  }

  #driveIrqs(): void {
    const source = this.state.status & (STATUS.full | STATUS.mouse);
    this.#wiring.keyboardIrq(source === STATUS.full && (this.#mode & MODE.keyboardIrq) !== 0);
    this.#wiring.mouseIrq(source > STATUS.full && (this.#mode & MODE.mouseIrq) !== 0);
  }
}
