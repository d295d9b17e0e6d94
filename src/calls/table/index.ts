import { CLOCK, DISK, KEYBOARD, VIDEO } from "./bios.js";
import { CONSOLE } from "./console.js";
import { COUNTRY } from "./country.js";
import { DIRECTORIES } from "./directories.js";
import { DR_DOS } from "./dr-dos.js";
import { DRIVES } from "./drives.js";
import { FCBS } from "./fcbs.js";
import { HANDLES } from "./handles.js";
import { IOCTL } from "./ioctl.js";
import { INSTALLABLE } from "./multiplex.js";
import { NETWORK } from "./network.js";
import { PROCESSES } from "./processes.js";
import { SYSTEM } from "./system.js";
import { EVERY_REGISTER, type FunctionSpec, type FunctionTable } from "./types.js";

/** The functions of INT 21h, by area. Registers and numbers follow Ralf Brown's Interrupt List, release 61. */
export const AREAS = {
  console: CONSOLE,
  fcbs: FCBS,
  handles: HANDLES,
  directories: DIRECTORIES,
  drives: DRIVES,
  ioctl: IOCTL,
  processes: PROCESSES,
  system: SYSTEM,
  country: COUNTRY,
  network: NETWORK,
  "dr-dos": DR_DOS,
} as const;

export const DOS_FUNCTIONS: FunctionTable = Object.fromEntries(Object.values(AREAS).flatMap(Object.entries));

/** The values of AH under which AL always picks the function of INT 21h. */
const FAMILIES = new Set([0x33, 0x37, 0x43, 0x44, 0x4b, 0x57, 0x58, 0x5c, 0x5d, 0x5e, 0x5f, 0x66, 0x6f, 0x71, 0x73]);
export const DOS = 0x21;
const MULTIPLEX = 0x2f;

const UNKNOWN: FunctionSpec = {
  name: "unknown",
  args: { AX: "number", BX: "number", CX: "number", DX: "number" },
  results: { CF: "flag", AX: "number" },
  mayChange: EVERY_REGISTER,
};

/** In CX, this says that DS:BX points to a packet with the sector, the count and the buffer. */
export const PACKET_FOLLOWS = 0xffff;

const ABSOLUTE_DISK: Omit<FunctionSpec, "name"> = {
  args: { AL: "drive", "DS:BX": "sectors" },
  otherArgs: { CX: "number", DX: "number" },
  results: { CF: "flag", AX: "number" },
  mayChange: ["BX", "CX", "DX", "SI", "DI", "BP"],
  movesStack: true,
};

/** Interrupts that have one function, whatever AH is. */
const SINGLE: FunctionTable = {
  0x00: { name: "divide error", mayChange: EVERY_REGISTER },
  0x08: { name: "timer tick" },
  0x09: { name: "keyboard interrupt" },
  0x11: { name: "get equipment", results: { AX: "number" } },
  0x12: { name: "get memory size", results: { AX: "number" } },
  0x1b: { name: "Ctrl-Break" },
  0x1c: { name: "user timer tick" },
  0x20: { name: "terminate", neverReturns: true },
  0x23: { name: "Ctrl-C", results: { CF: "flag" }, mayChange: EVERY_REGISTER, movesStack: true },
  0x24: {
    name: "critical error",
    args: { AH: "number", AL: "drive", DI: "number", "BP:SI": "pointer" },
    results: { AL: "number" },
    mayChange: ["SI", "DI", "BP"],
  },
  0x25: { name: "absolute disk read", ...ABSOLUTE_DISK },
  0x26: { name: "absolute disk write", ...ABSOLUTE_DISK },
  0x27: { name: "stay resident", args: { DX: "number" }, neverReturns: true },
  0x28: { name: "idle" },
  0x29: { name: "fast console output", args: { AL: "char" }, mayChange: ["BX"] },
  0x2e: {
    name: "run command",
    args: { "DS:SI": "pointer" },
    results: { AX: "number" },
    mayChange: EVERY_REGISTER,
    movesStack: true,
  },
};

const BY_AH: Record<number, FunctionTable> = { 0x10: VIDEO, 0x13: DISK, 0x16: KEYBOARD, 0x1a: CLOCK };

/** Who answers INT 2Fh, by AH. */
// prettier-ignore
const MULTIPLEX_USERS: Record<number, string> = {
  ...INSTALLABLE, 0x13: "set disk handler", 0x4a: "HMA and disk support", 0x4b: "task switcher", 0x55: "COMMAND.COM",
  0xae: "installable command",
};

export interface FoundFunction {
  /** AH, or AX where AL picks the function; nothing for an interrupt with only one. */
  number?: number;
  isAx?: boolean;
  spec: FunctionSpec;
}

/** The function that a call of this interrupt with this AX asks for. */
export function findFunction(vector: number, ax: number): FoundFunction {
  const ah = ax >> 8;
  const single = SINGLE[vector];
  if (single) return { spec: single };
  if (vector === MULTIPLEX)
    return { number: ax, isAx: true, spec: { ...UNKNOWN, name: MULTIPLEX_USERS[ah] ?? "multiplex" } };
  if (vector !== DOS) return { number: ah, spec: BY_AH[vector]?.[ah] ?? UNKNOWN };
  const isAx = FAMILIES.has(ah) || (ah > 0 && ax in DOS_FUNCTIONS);
  const number = isAx ? ax : ah;
  return { number, isAx, spec: DOS_FUNCTIONS[number] ?? UNKNOWN };
}
