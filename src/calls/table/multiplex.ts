import { text } from "../structures/member.js";
import { EVERY_REGISTER, type FunctionSpec, type FunctionTable } from "./types.js";

/** Whose installation check is AL=00h under each AH. */
// prettier-ignore
export const INSTALLABLE: Record<number, string> = {
  0x01: "PRINT", 0x05: "critical error text", 0x06: "ASSIGN", 0x08: "DRIVER.SYS support", 0x10: "SHARE",
  0x11: "network redirector", 0x12: "DOS internal", 0x14: "NLSFUNC", 0x15: "CD-ROM", 0x16: "Windows and DPMI",
  0x1a: "ANSI.SYS", 0x43: "XMS", 0x48: "DOSKEY", 0xad: "DISPLAY.SYS and KEYB", 0xb0: "GRAFTABL", 0xb7: "APPEND",
  0xb8: "network",
};

const CHECKS = Object.entries({ ...INSTALLABLE, 0xc0: "nothing", 0xff: "nothing" }).map(
  ([ah, name]): [number, FunctionSpec] => [
    Number(ah) << 8,
    { name: `check for ${name}`, results: { AL: "number" }, mayChange: EVERY_REGISTER },
  ],
);

/** The functions of INT 2Fh that a program may call on its own stack, by AX. */
export const MULTIPLEX_FUNCTIONS: FunctionTable = {
  ...Object.fromEntries(CHECKS),
  0x1202: { name: "get address of vector", results: { BX: "number" }, mayChange: ["ES"] },
  0x1203: { name: "get DOS's data segment", results: { DS: "segment" } },
  0x1204: { name: "normalize separator", results: { AL: "char", ZF: "flag" } },
  0x1208: { name: "count an SFT's handles down", args: { "ES:DI": "block" }, results: { AX: "number" } },
  0x1211: {
    name: "normalize name",
    args: { "DS:SI": "path", "ES:DI": "buffer" },
    mayChange: ["SI", "DI"],
    fills: { "ES:DI": text("name", 32, "asciiz") },
  },
  0x1212: { name: "get length at ES:DI", args: { "ES:DI": "path" }, results: { CX: "count" } },
  0x1213: { name: "capitalize character", results: { AL: "char" } },
  0x1214: { name: "compare pointers", args: { SI: "number", DI: "number" }, results: { ZF: "flag" } },
  0x1216: { name: "get SFT", args: { BX: "number" }, results: { CF: "flag" }, mayChange: ["BX", "ES", "DI"] },
  0x121a: { name: "get a name's drive", args: { "DS:SI": "path" }, results: { AL: "number", SI: "number" } },
  0x121c: {
    name: "add bytes",
    args: { "DS:SI": "data", CX: "count", DX: "number" },
    results: { DX: "number" },
    mayChange: ["CX", "SI"],
  },
  0x121d: {
    name: "subtract bytes",
    args: { "DS:SI": "data", CX: "number", DX: "number" },
    results: { CX: "number", DX: "number" },
    mayChange: ["SI"],
  },
  0x121e: { name: "compare names", args: { "DS:SI": "path", "ES:DI": "path" }, results: { ZF: "flag" } },
  0x1220: { name: "get handle's entry", args: { BX: "handle" }, results: { CF: "flag", "ES:DI": "pointer" } },
  0x1225: { name: "get length at DS:SI", args: { "DS:SI": "path" }, results: { CX: "count" } },
  0x122c: { name: "get device chain", results: { BX: "segment" } },
  0x122f: { name: "set version", args: { DX: "number" } },
  0x1680: { name: "release time slice", results: { AL: "number" } },
  0x4a01: { name: "get free HMA", results: { BX: "count" }, mayChange: ["ES", "DI"] },
};
