import type { RasterRegisters } from "../devices/raster.js";
import type { Io, Vga } from "./types.js";

/** Each has index ports, and gives the register's value at the port after each. */
const GROUPS = {
  attributes: { ports: [0x3c0], dataOffset: 0, count: 0x15, indexOf: (vga: Vga) => vga.attribute_controller_index },
  sequencer: { ports: [0x3c4], dataOffset: 1, count: 5, indexOf: (vga: Vga) => vga.sequencer_index },
  crtc: { ports: [0x3b4, 0x3d4], dataOffset: 1, count: 0x19, indexOf: (vga: Vga) => vga.index_crtc },
};
const CLOCKING_MODE = 1;
/** While this bit of the CRTC is set, its first eight registers ignore writes, but for one bit of the last. */
const PROTECTION = { register: 0x11, bit: 0x80, last: 7, unprotected: 0x10 };
/** The BIOS leaves no timing in the registers for a VESA mode. This is that of 640 by 480 at 60 Hz. */
const VESA_TIMING: RasterRegisters = {
  crtc: Uint8Array.from({ length: 0x19, 0: 0x5f, 1: 0x4f, 6: 0x0b, 7: 0x3e, 0x10: 0xea, 0x11: 0x8c, 0x12: 0xdf }),
  clockingMode: 0x01,
  miscellaneousOutput: 0xe3,
};

type Written = Record<keyof typeof GROUPS, Uint8Array>;

/**
 * v86 keeps only the bits of the VGA's registers that it draws with, and reads some back wrongly. This keeps each as
 * it was written, in a member of v86's own object, so that a snapshot holds it.
 */
export function fixReadBack(io: Io, vga: Vga): void {
  const written = Object.entries(GROUPS).map(([name, { ports, dataOffset, count, indexOf }]) => {
    const values = new Uint8Array(count);
    for (const index of ports) {
      const [indexPort, dataPort, readPort] = [io.ports[index]!, io.ports[index + dataOffset]!, io.ports[index + 1]!];
      const { write8 } = dataPort;
      const { read8 } = readPort;
      dataPort.write8 = (byte) => {
        const value = name === "crtc" ? pastProtection(values, indexOf(vga), byte) : byte;
        if (indexOf(vga) in values) values[indexOf(vga)] = value;
        write8.call(vga, value);
      };
      readPort.read8 = (port) => values[indexOf(vga)] ?? read8.call(vga, port);
      // With no handler for a word, the bus moves its bytes one by one.
      const { write16, read16 } = io.create_empty_entry();
      for (const port of [indexPort, readPort]) Object.assign(port, { write16, read16 });
    }
    return [name, values];
  });
  Object.assign(vga, { written: Object.fromEntries(written) });
}

export function rasterRegistersOf(vga: Vga): RasterRegisters {
  if (vga.svga_enabled) return VESA_TIMING;
  const { crtc, sequencer } = (vga as Vga & { written: Written }).written;
  return { crtc, clockingMode: sequencer[CLOCKING_MODE] ?? 0, miscellaneousOutput: vga.miscellaneous_output_register };
}

function pastProtection(crtc: Uint8Array, index: number, value: number): number {
  if (index > PROTECTION.last || !(crtc[PROTECTION.register]! & PROTECTION.bit)) return value;
  const writable = index === PROTECTION.last ? PROTECTION.unprotected : 0;
  return (crtc[index]! & ~writable) | (value & writable);
}
