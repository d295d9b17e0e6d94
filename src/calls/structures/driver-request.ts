/** Offsets in a request to a device driver. */
// prettier-ignore
export const REQUEST = {
  length: 0, unit: 1, command: 2, status: 3, first: 0x0d, buffer: 0x0e, count: 0x12, sector: 0x14, longSector: 0x1a,
  bytes: 0x1e,
} as const;

/** Offsets in a device driver's header. */
export const DEVICE = { next: 0, attributes: 4, strategy: 6, interrupt: 8, name: 0x0a, bytes: 0x12 } as const;

const CHARACTER_DEVICE = 0x8000;

export function isCharacterDevice(header: Buffer): boolean {
  return (header.readUInt16LE(DEVICE.attributes) & CHARACTER_DEVICE) !== 0;
}
