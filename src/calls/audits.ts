import type { RegisterSet } from "../contract/stop.js";

/** A question that changes nothing, and shows what another call has left behind. */
export interface Audit {
  name: string;
  /** Its registers, from those of the other call. */
  ask(before: RegisterSet, after: RegisterSet): RegisterSet;
  /** The registers of its answer, a path, or for an address, whether it is the one that the other call was given. */
  shows: string[] | "path" | ((answer: RegisterSet, before: RegisterSet) => boolean);
}

export const POSITION = "file position";
export const BLOCK_SIZE = "size of the block";
export const ATTRIBUTES = "attributes";

const positionOf = (handle: (before: RegisterSet, after: RegisterSet) => number | undefined): Audit => ({
  name: POSITION,
  ask: (before, after) => ({ ax: 0x4201, bx: handle(before, after) ?? 0, cx: 0, dx: 0 }),
  shows: ["DX", "AX"],
});
const attributesAt = (name: string, segment: string, offset: string): Audit => ({
  name,
  ask: (before) => ({ ax: 0x4300, ds: before[segment] ?? 0, dx: before[offset] ?? 0 }),
  shows: ["CL"],
});
const setting = (name: string, ax: number, shows: Audit["shows"]): Audit[] => [
  { name, ask: ({ bx = 0 }) => ({ ax, bx, dx: 0 }), shows },
];

const OF_HANDLE = positionOf(({ bx }) => bx);
const OF_NEW_HANDLE = positionOf((_, { ax }) => ax);
const TRUE_NAME: Audit = { name: 'true name of "."', ask: () => ({ ax: 0x6000 }), shows: "path" };
const OF_PATH = attributesAt(ATTRIBUTES, "ds", "dx");

/** By the function of INT 21h that they follow. */
export const AUDITS: Record<number, Audit[]> = {
  0x0e: [...setting("current drive", 0x1900, ["AL"]), TRUE_NAME],
  0x1a: setting("DTA", 0x2f00, ({ es, bx }, { ds, dx }) => es === ds && bx === dx),
  0x2b: setting("date", 0x2a00, ["CX", "DX"]),
  0x2d: setting("hour", 0x2c00, ["CH"]),
  0x2e: setting("verify flag", 0x5400, ["AL"]),
  0x3301: setting("break flag", 0x3300, ["DL"]),
  0x39: [OF_PATH],
  0x3a: [OF_PATH],
  0x3b: [...setting("current directory", 0x4700, "path"), TRUE_NAME],
  0x3c: [OF_PATH],
  0x3d: [OF_NEW_HANDLE],
  0x3e: [OF_HANDLE],
  0x3f: [OF_HANDLE],
  0x40: [OF_HANDLE],
  0x41: [OF_PATH],
  0x42: [OF_HANDLE],
  0x4301: [OF_PATH],
  0x4401: setting("device information", 0x4400, ["DL"]),
  0x45: [OF_NEW_HANDLE],
  0x46: [
    positionOf(({ cx }) => cx),
    { name: "device information", ask: ({ cx = 0 }) => ({ ax: 0x4400, bx: cx }), shows: ["DL"] },
  ],
  0x50: setting("current PSP", 0x5100, (answer, { bx }) => answer.bx === bx),
  0x56: [
    attributesAt("attributes of the old name", "ds", "dx"),
    attributesAt("attributes of the new name", "es", "di"),
  ],
  0x5701: setting("file date and time", 0x5700, ["DX", "CX"]),
  0x5801: setting("allocation strategy", 0x5800, ["AX"]),
  0x5b: [OF_PATH],
  0x6c: [OF_NEW_HANDLE, attributesAt(ATTRIBUTES, "ds", "si")],
};
