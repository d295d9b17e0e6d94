import { MCB_MEMBERS, MCB_OWNER } from "../structures/mcb.js";
import { LOADED_PROGRAM, PSP_MEMBERS } from "../structures/psp.js";
import { EVERY_REGISTER, type FunctionTable } from "./types.js";

/** Processes and memory. */
export const PROCESSES: FunctionTable = {
  0x00: { name: "terminate", neverReturns: true },
  0x26: { name: "create PSP", args: { DX: "segment" }, fills: { DX: PSP_MEMBERS } },
  0x31: { name: "stay resident", args: { AL: "number", DX: "paragraphs" }, neverReturns: true },
  0x48: {
    name: "allocate",
    args: { BX: "paragraphs" },
    results: { AX: "segment" },
    setsCarry: true,
    errorResults: { BX: "paragraphs" },
    fills: { "AX-1": MCB_MEMBERS },
  },
  0x49: { name: "free", args: { ES: "segment" }, setsCarry: true, fills: { "ES-1": [MCB_OWNER] } },
  0x4a: {
    name: "resize",
    args: { ES: "segment", BX: "paragraphs" },
    setsCarry: true,
    errorResults: { BX: "paragraphs" },
    fills: { "ES-1": MCB_MEMBERS },
  },
  // DOS 2 keeps no register across it, and later ones differ in which they keep.
  0x4b00: {
    name: "exec",
    args: { "DS:DX": "path", "ES:BX": "exec-block" },
    setsCarry: true,
    mayChange: EVERY_REGISTER,
    movesStack: true,
  },
  0x4b01: {
    name: "load",
    args: { "DS:DX": "path", "ES:BX": "exec-block" },
    setsCarry: true,
    mayChange: ["BX", "DX"],
    movesStack: true,
    fills: { "ES:BX": LOADED_PROGRAM },
  },
  0x4b03: {
    name: "load overlay",
    args: { "DS:DX": "path" },
    otherArgs: { "ES:BX": "block" },
    setsCarry: true,
    mayChange: ["BX", "DX"],
  },
  0x4b05: { name: "set execution state", args: { "DS:DX": "block" }, setsCarry: true },
  0x4c: { name: "exit", args: { AL: "number" }, neverReturns: true },
  0x4d: { name: "get exit code", results: { AH: "number", AL: "number" } },
  0x50: { name: "set PSP", args: { BX: "segment" } },
  0x51: { name: "get PSP", results: { BX: "segment" } },
  0x55: { name: "create child PSP", args: { DX: "segment" }, otherArgs: { SI: "segment" }, fills: { DX: PSP_MEMBERS } },
  0x5800: { name: "get allocation strategy", results: { AX: "number" }, setsCarry: true },
  0x5801: { name: "set allocation strategy", args: { BX: "number" }, setsCarry: true },
  0x5802: { name: "get UMB link", results: { AL: "number" }, setsCarry: true },
  0x5803: { name: "set UMB link", args: { BX: "number" }, setsCarry: true },
  0x62: { name: "get PSP", results: { BX: "segment" }, fills: { BX: PSP_MEMBERS } },
};
