import { EVERY_REGISTER, type FunctionTable } from "./types.js";

/** Countries, code pages and double-byte characters. */
export const COUNTRY: FunctionTable = {
  0x38: {
    name: "country info",
    args: { AL: "number", DX: "number" },
    otherArgs: { BX: "number", "DS:DX": "buffer" },
    results: { BX: "number" },
    setsCarry: true,
  },
  // Some versions with double-byte support keep only the stack.
  0x63: {
    name: "get lead bytes",
    args: { AL: "number" },
    results: { AL: "status" },
    otherResults: { "DS:SI": "pointer" },
    mayChange: EVERY_REGISTER,
  },
  0x6301: { name: "set interim console flag", args: { DL: "number" }, results: { AL: "status" }, mayChange: ["AH"] },
  0x6302: { name: "get interim console flag", results: { AL: "status", DL: "number" }, mayChange: ["AH"] },
  0x65: {
    name: "extended country info",
    args: { AL: "number", BX: "number", DX: "number" },
    otherArgs: { CX: "count", "ES:DI": "buffer" },
    results: { CX: "number" },
    setsCarry: true,
  },
  0x6520: { name: "capitalize character", args: { DL: "char" }, results: { DL: "char" }, setsCarry: true },
  0x6521: {
    name: "capitalize string",
    args: { "DS:DX": "data", CX: "count" },
    results: { "DS:DX": "data" },
    setsCarry: true,
  },
  0x6522: { name: "capitalize ASCIZ string", args: { "DS:DX": "path" }, results: { "DS:DX": "path" }, setsCarry: true },
  0x6523: {
    name: "is yes or no",
    args: { DL: "char" },
    otherArgs: { DH: "number" },
    results: { AX: "number" },
    setsCarry: true,
  },
  0x65a0: { name: "capitalize file name character", args: { DL: "char" }, results: { DL: "char" }, setsCarry: true },
  0x65a1: {
    name: "capitalize file name",
    args: { "DS:DX": "data", CX: "count" },
    results: { "DS:DX": "data" },
    setsCarry: true,
  },
  0x65a2: {
    name: "capitalize ASCIZ file name",
    args: { "DS:DX": "path" },
    results: { "DS:DX": "path" },
    setsCarry: true,
  },
  0x6601: { name: "get code page", results: { BX: "number", DX: "number" }, setsCarry: true },
  0x6602: { name: "set code page", args: { BX: "number" }, otherArgs: { DX: "number" }, setsCarry: true },
};
