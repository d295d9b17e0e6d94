import type { FunctionTable } from "./types.js";

// The services of INT 10h, 13h, 16h and 1Ah that a DOS calls.

export const VIDEO: FunctionTable = {
  0x00: { name: "set video mode", args: { AL: "number" } },
  0x01: { name: "set cursor shape", args: { CX: "number" } },
  0x02: { name: "set cursor position", args: { BH: "number", DH: "number", DL: "number" } },
  0x03: { name: "get cursor position", args: { BH: "number" }, results: { DH: "number", DL: "number", CX: "number" } },
  0x05: { name: "select page", args: { AL: "number" } },
  0x06: { name: "scroll up", args: { AL: "number", BH: "number", CX: "number", DX: "number" } },
  0x07: { name: "scroll down", args: { AL: "number", BH: "number", CX: "number", DX: "number" } },
  0x08: { name: "read character", args: { BH: "number" }, results: { AL: "char", AH: "number" } },
  0x09: { name: "write character and attribute", args: { AL: "char", BX: "number", CX: "number" } },
  0x0a: { name: "write character", args: { AL: "char", BH: "number", CX: "number" } },
  0x0e: { name: "teletype", args: { AL: "char" } },
  0x0f: { name: "get video mode", results: { AL: "number", AH: "number", BH: "number" } },
  0x13: { name: "write string", args: { "ES:BP": "data", CX: "count", AL: "number", BX: "number", DX: "number" } },
};

export const DISK: FunctionTable = {
  0x00: { name: "reset disk", args: { DL: "number" }, results: { CF: "flag", AH: "number" } },
  0x01: { name: "get disk status", args: { DL: "number" }, results: { CF: "flag", AH: "number" } },
  0x02: {
    name: "read sectors",
    args: { DL: "number", CX: "number", DH: "number", AL: "number", "ES:BX": "buffer" },
    results: { CF: "flag", AH: "number", AL: "number" },
  },
  0x03: {
    name: "write sectors",
    args: { DL: "number", CX: "number", DH: "number", AL: "number", "ES:BX": "block" },
    results: { CF: "flag", AH: "number", AL: "number" },
  },
  0x04: {
    name: "verify sectors",
    args: { DL: "number", CX: "number", DH: "number", AL: "number" },
    results: { CF: "flag", AH: "number", AL: "number" },
  },
  0x05: {
    name: "format track",
    args: { DL: "number", CX: "number", DH: "number", "ES:BX": "block" },
    results: { CF: "flag", AH: "number" },
  },
  0x08: {
    name: "get drive parameters",
    args: { DL: "number" },
    results: { CF: "flag", AH: "number", BL: "number", CX: "number", DH: "number", DL: "number" },
    otherResults: { "ES:DI": "pointer" },
    mayChange: ["BH"],
  },
  0x15: {
    name: "get disk type",
    args: { DL: "number" },
    results: { CF: "flag", AH: "number", CX: "number", DX: "number" },
  },
  0x16: { name: "detect disk change", args: { DL: "number" }, results: { CF: "flag", AH: "number" } },
  0x17: { name: "set disk type", args: { DL: "number", AL: "number" }, results: { CF: "flag", AH: "number" } },
  0x18: {
    name: "set media type",
    args: { DL: "number", CX: "number" },
    results: { CF: "flag", AH: "number", "ES:DI": "pointer" },
  },
  0x41: {
    name: "check extensions",
    args: { DL: "number", BX: "number" },
    results: { CF: "flag", AH: "number", BX: "number", CX: "number" },
    mayChange: ["DH"],
  },
  0x42: {
    name: "extended read",
    args: { DL: "number", "DS:SI": "disk-packet" },
    results: { CF: "flag", AH: "number" },
  },
  0x43: {
    name: "extended write",
    args: { DL: "number", "DS:SI": "disk-packet" },
    results: { CF: "flag", AH: "number" },
  },
  0x48: {
    name: "get extended parameters",
    args: { DL: "number", "DS:SI": "buffer" },
    results: { CF: "flag", AH: "number" },
  },
};

export const KEYBOARD: FunctionTable = {
  0x00: { name: "read key", results: { AX: "number" } },
  0x01: { name: "check for key", results: { ZF: "flag", AX: "number" } },
  0x02: { name: "get shift flags", results: { AL: "number" } },
  0x05: { name: "store key", args: { CX: "number" }, results: { AL: "number" } },
  0x10: { name: "read enhanced key", results: { AX: "number" } },
  0x11: { name: "check for enhanced key", results: { ZF: "flag", AX: "number" } },
  0x12: { name: "get enhanced shift flags", results: { AX: "number" } },
};

export const CLOCK: FunctionTable = {
  0x00: { name: "get ticks", results: { CX: "number", DX: "number", AL: "number" } },
  0x01: { name: "set ticks", args: { CX: "number", DX: "number" } },
  0x02: { name: "get RTC time", results: { CF: "flag", CH: "number", CL: "number", DH: "number" }, mayChange: ["DL"] },
  0x03: { name: "set RTC time", args: { CH: "number", CL: "number", DH: "number", DL: "number" } },
  0x04: { name: "get RTC date", results: { CF: "flag", CX: "number", DH: "number", DL: "number" } },
  0x05: { name: "set RTC date", args: { CX: "number", DH: "number", DL: "number" } },
};
