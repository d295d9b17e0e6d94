/** Linear addresses in the BIOS data area. */
export const BDA = {
  shiftFlags: 0x417,
  altKeypad: 0x419,
  keyHead: 0x41a,
  keyTail: 0x41c,
  videoMode: 0x449,
  columns: 0x44a,
  pageStart: 0x44e,
  cursors: 0x450,
  activePage: 0x462,
  crtcPort: 0x463,
  /** Where a program is to go on after a reset. */
  resume: 0x467,
  ticks: 0x46c,
  diskStatus: 0x474,
  keyBufferStart: 0x480,
  keyBufferEnd: 0x482,
  lastRow: 0x484,
  diskInterrupt: 0x48e,
  keyboardMode: 0x496,
  keyboardLights: 0x497,
} as const;

export const BDA_START = 0x400;
export const BDA_BYTES = 0x100;

export const SHIFT_FLAG = { alt: 0x08, numLock: 0x20, capsLock: 0x40 } as const;

export const BIOS = { video: 0x10, disk: 0x13, keyboard: 0x16, noBoot: 0x18, bootstrap: 0x19 } as const;

export const TELETYPE = 0x0e;

/** Whether a service of INT 16h waits for a key, only looks for one, or neither. */
export function keyboardService(service: number): "read" | "poll" | undefined {
  return service === 0x00 || service === 0x10 ? "read" : service === 0x01 || service === 0x11 ? "poll" : undefined;
}
