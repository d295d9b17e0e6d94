import { text } from "../structures/member.js";
import type { FunctionTable, Layout } from "./types.js";

/** The rest of a temporary file's name comes from the clock. */
const givenFolder: Layout = (call) => text("folder", call.bytes("DS:DX").length);

/** Files by handle. */
export const HANDLES: FunctionTable = {
  0x3c: { name: "create", args: { "DS:DX": "path", CX: "attributes" }, results: { AX: "handle" }, setsCarry: true },
  0x3d: { name: "open", args: { "DS:DX": "path", AL: "open-mode" }, results: { AX: "handle" }, setsCarry: true },
  0x3e: { name: "close", args: { BX: "handle" }, setsCarry: true },
  0x3f: {
    name: "read",
    args: { BX: "handle", CX: "count" },
    otherArgs: { "DS:DX": "buffer" },
    results: { AX: "count", "DS:DX": "data-read" },
    setsCarry: true,
    fills: { "DS:DX": "data" },
  },
  0x40: {
    name: "write",
    args: { BX: "handle", "DS:DX": "data", CX: "count" },
    results: { AX: "count" },
    setsCarry: true,
  },
  0x42: {
    name: "seek",
    args: { BX: "handle", "CX:DX": "distance", AL: "seek-origin" },
    results: { "DX:AX": "position" },
    setsCarry: true,
  },
  0x45: { name: "duplicate handle", args: { BX: "handle" }, results: { AX: "handle" }, setsCarry: true },
  0x46: { name: "redirect handle", args: { BX: "handle", CX: "handle" }, setsCarry: true },
  0x5700: {
    name: "get file time",
    args: { BX: "handle" },
    results: { CX: "packed-time", DX: "packed-date" },
    setsCarry: true,
  },
  0x5701: { name: "set file time", args: { BX: "handle", CX: "packed-time", DX: "packed-date" }, setsCarry: true },
  0x5702: {
    name: "get extended attributes",
    args: { BX: "handle", CX: "count" },
    otherArgs: { "DS:SI": "block", "ES:DI": "buffer" },
    results: { CX: "count" },
    setsCarry: true,
  },
  0x5703: {
    name: "get extended attribute properties",
    args: { BX: "handle", CX: "count" },
    otherArgs: { "ES:DI": "buffer" },
    results: { CX: "count" },
    setsCarry: true,
  },
  0x5704: { name: "set extended attributes", args: { BX: "handle", "ES:DI": "block" }, setsCarry: true },
  0x5a: {
    name: "create temporary",
    args: { "DS:DX": "path", CX: "attributes" },
    results: { AX: "handle", "DS:DX": "path" },
    setsCarry: true,
    fills: { "DS:DX": givenFolder },
  },
  0x5b: { name: "create new", args: { "DS:DX": "path", CX: "attributes" }, results: { AX: "handle" }, setsCarry: true },
  0x5c00: { name: "lock", args: { BX: "handle", "CX:DX": "position", "SI:DI": "position" }, setsCarry: true },
  0x5c01: { name: "unlock", args: { BX: "handle", "CX:DX": "position", "SI:DI": "position" }, setsCarry: true },
  0x67: { name: "set handle count", args: { BX: "number" }, setsCarry: true },
  0x68: { name: "commit", args: { BX: "handle" }, setsCarry: true },
  0x6a: { name: "commit", args: { BX: "handle" }, setsCarry: true },
  0x6c: {
    name: "extended open",
    args: { "DS:SI": "path", BX: "open-mode", CX: "attributes", DX: "open-action" },
    results: { AX: "handle", CX: "number" },
    setsCarry: true,
  },
};
