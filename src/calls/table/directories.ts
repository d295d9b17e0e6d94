import { FOUND } from "../structures/dta.js";
import { text } from "../structures/member.js";
import type { FunctionTable } from "./types.js";

/** Directories, names and searches. */
export const DIRECTORIES: FunctionTable = {
  0x1a: { name: "set DTA", args: { "DS:DX": "pointer" } },
  0x2f: { name: "get DTA", results: { "ES:BX": "pointer" } },
  0x39: { name: "make directory", args: { "DS:DX": "path" }, setsCarry: true },
  0x3a: { name: "remove directory", args: { "DS:DX": "path" }, setsCarry: true },
  0x3b: { name: "change directory", args: { "DS:DX": "path" }, setsCarry: true },
  0x41: { name: "delete", args: { "DS:DX": "path" }, setsCarry: true },
  0x4300: { name: "get attributes", args: { "DS:DX": "path" }, results: { CX: "attributes" }, setsCarry: true },
  0x4301: { name: "set attributes", args: { "DS:DX": "path", CX: "attributes" }, setsCarry: true },
  0x47: {
    name: "get directory",
    args: { DL: "drive-or-current" },
    otherArgs: { "DS:SI": "buffer" },
    results: { "DS:SI": "path" },
    setsCarry: true,
    fills: { "DS:SI": text("path", 68, "asciiz") },
  },
  0x4e: {
    name: "find first",
    args: { "DS:DX": "path", CX: "attributes" },
    results: { DTA: "found" },
    setsCarry: true,
    fills: { DTA: FOUND },
  },
  0x4f: {
    name: "find next",
    otherArgs: { DTA: "block" },
    results: { DTA: "found" },
    setsCarry: true,
    fills: { DTA: FOUND },
  },
  0x56: { name: "rename", args: { "DS:DX": "path", "ES:DI": "path" }, setsCarry: true },
  0x60: {
    name: "true name",
    args: { "DS:SI": "path" },
    otherArgs: { "ES:DI": "buffer" },
    results: { "ES:DI": "path" },
    setsCarry: true,
    fills: { "ES:DI": text("path", 128, "asciiz") },
  },
};
