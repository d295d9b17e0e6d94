import type { Wire, PortDevice } from "./device.js";

const BIT = { reset: 0x01, a20: 0x02 };

/** Port 92h, the PS/2's fast way to the A20 gate and the reset line. */
export class SystemPort implements PortDevice {
  readonly ports = [0x92];
  readonly state = { value: 0 };
  readonly #a20: Wire;
  readonly #reset: () => void;

  constructor(a20: Wire, reset: () => void) {
    this.#a20 = a20;
    this.#reset = reset;
  }

  /** The keyboard controller drives the same line. The BIOS reads it here, to put it back after a block move. */
  noteA20(isOpen: boolean): void {
    this.state.value = (this.state.value & ~BIT.a20) | (isOpen ? BIT.a20 : 0);
  }

  read(): number {
    return this.state.value;
  }

  write(_: number, value: number): void {
    // The bit that resets is left clear, as by the BIOS, so that the next change of A20 resets nothing.
    this.state.value = value & ~BIT.reset;
    this.#a20((value & BIT.a20) !== 0);
    if (value & BIT.reset) this.#reset();
  }
}
