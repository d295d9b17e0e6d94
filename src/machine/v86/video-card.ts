import { pictureOf, type Picture } from "./picture.js";
import type { Emulator, Io, Vga } from "./types.js";

export type { Picture };

export interface TextScreen {
  /** The character codes of each row. */
  rows: Uint8Array[];
  cursor: { row: number; column: number };
}

export const COLOUR_CRTC = 0x3d4;

const CRTC = { cursorHigh: 0x0e, cursorLow: 0x0f };
const COLOUR_WINDOW = 3;
const TEXT_PLANES = 0b11;

/** v86's VGA. */
export class VideoCard {
  readonly #vga: Vga;
  readonly #io: Io;

  constructor({ cpu }: Emulator) {
    this.#vga = cpu.devices.vga;
    this.#io = cpu.io;
  }

  get isGraphical(): boolean {
    return this.#vga.graphical_mode;
  }

  /** In a text mode, characters and attributes in turn. */
  get memory(): Uint8Array {
    return this.#vga.vga_memory;
  }

  /** Whether a write at B800h goes to the same place in `memory`, unchanged. */
  get isPlainText(): boolean {
    const vga = this.#vga;
    const window = (vga.miscellaneous_graphics_register >> 2) & 3;
    const hasPlanes = (vga.plane_write_bm & TEXT_PLANES) === TEXT_PLANES;
    return !vga.graphical_mode && !vga.svga_enabled && hasPlanes && window === COLOUR_WINDOW;
  }

  /** In a text mode. */
  text(): TextScreen {
    const vga = this.#vga;
    const stride = Math.max(vga.max_cols, vga.offset_register * 2, 1);
    const { memory } = this;
    const { max_rows: height, max_cols: width, start_address: start } = vga;
    // Every run reads the screen, so this is one buffer and a plain loop.
    const codes = new Uint8Array(height * width);
    const rows = Array.from({ length: height }, (_, row) => {
      for (let column = 0; column < width; column++) {
        codes[row * width + column] = memory[2 * (start + row * stride + column)] ?? 0;
      }
      return codes.subarray(row * width, (row + 1) * width);
    });
    const cell = Math.max(0, vga.cursor_address - vga.start_address);
    return { rows, cursor: { row: Math.floor(cell / stride), column: cell % stride } };
  }

  picture(): Picture {
    return pictureOf(this.#vga);
  }

  moveCursor(cell: number): void {
    const io = this.#io;
    io.port_write8(COLOUR_CRTC, CRTC.cursorHigh);
    io.port_write8(COLOUR_CRTC + 1, (cell >> 8) & 0xff);
    io.port_write8(COLOUR_CRTC, CRTC.cursorLow);
    io.port_write8(COLOUR_CRTC + 1, cell & 0xff);
  }
}
