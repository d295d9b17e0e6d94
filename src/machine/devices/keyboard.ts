import { toSet2 } from "./scan-code-sets.js";

const COMMAND = {
  setLeds: 0xed,
  echo: 0xee,
  scanCodeSet: 0xf0,
  identify: 0xf2,
  setTypematic: 0xf3,
  enable: 0xf4,
  disable: 0xf5,
  setDefaults: 0xf6,
  resend: 0xfe,
  reset: 0xff,
};
/** These set which keys repeat and send break codes, in scan code set 3 only. */
const SET_3_COMMANDS = { first: 0xf7, last: 0xfd };
const REPLY = { acknowledge: 0xfa, selfTestPassed: 0xaa, resend: 0xfe };
const IDENTITY = [0xab, 0x83];
const DEFAULT_SET = 2;

/** The codes, in scan code set 1, of a key that goes down with its modifiers, and of their going up again. */
export interface Keystroke {
  down: readonly number[];
  up: readonly number[];
}

/** A 101-key PS/2 keyboard, as the keyboard controller sees it. */
export class Keyboard {
  readonly state = {
    /** Answers to commands, which go ahead of keys. */
    replies: [] as number[],
    /** The bytes of keys that have gone down or up. */
    codes: [] as number[],
    /** The break codes of the keys that are down, in set 1. */
    held: [] as number[],
    /** The command whose parameter is to come. */
    command: 0,
    scanCodeSet: DEFAULT_SET,
    isScanning: true,
    lastSent: 0,
  };
  readonly #onUnsupported: () => void;

  constructor(onUnsupported: () => void) {
    this.#onUnsupported = onUnsupported;
  }

  press({ down, up }: Keystroke): void {
    this.release();
    this.#queue(down);
    this.state.held = [...up];
  }

  release(): void {
    this.#queue(this.state.held.splice(0));
  }

  receive(byte: number): void {
    const { state } = this;
    const { command } = state;
    state.command = 0;
    // A command in the place of a parameter is taken as a command.
    state.replies = command && byte < COMMAND.setLeds ? this.#takeParameter(command, byte) : this.#execute(byte);
  }

  #queue(codes: readonly number[]): void {
    const { state } = this;
    state.codes.push(...(state.scanCodeSet === 1 ? codes : codes.flatMap(toSet2)));
  }

  #execute(command: number): number[] {
    const { state } = this;
    switch (command) {
      case COMMAND.echo:
        return [COMMAND.echo];
      case COMMAND.identify:
        return [REPLY.acknowledge, ...IDENTITY];
      case COMMAND.resend:
        return [state.lastSent];
      case COMMAND.setLeds:
      case COMMAND.scanCodeSet:
      case COMMAND.setTypematic:
        state.command = command;
        return [REPLY.acknowledge];
      case COMMAND.enable:
      case COMMAND.disable:
      case COMMAND.setDefaults:
        state.isScanning = command !== COMMAND.disable;
        return [REPLY.acknowledge];
      case COMMAND.reset:
        Object.assign(state, { isScanning: true, scanCodeSet: DEFAULT_SET });
        return [REPLY.acknowledge, REPLY.selfTestPassed];
      default:
        if (command < SET_3_COMMANDS.first || command > SET_3_COMMANDS.last) return [REPLY.resend];
        this.#onUnsupported();
        return [REPLY.acknowledge];
    }
  }

  /** The guest cannot read the lights back, and a key that is held does not repeat. */
  #takeParameter(command: number, value: number): number[] {
    if (command !== COMMAND.scanCodeSet) return [REPLY.acknowledge];
    if (value === 0) return [REPLY.acknowledge, this.state.scanCodeSet];
    if (value > 3) return [REPLY.resend];
    if (value === 3) this.#onUnsupported();
    else this.state.scanCodeSet = value;
    return [REPLY.acknowledge];
  }
}
