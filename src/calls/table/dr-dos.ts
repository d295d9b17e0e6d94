import { EVERY_REGISTER, type FunctionTable } from "./types.js";

/** What DR DOS adds. */
export const DR_DOS: FunctionTable = {
  0x4302: { name: "DR DOS get access rights", args: { "DS:DX": "path" }, results: { CX: "number" }, setsCarry: true },
  0x4303: {
    name: "DR DOS set access rights",
    args: { "DS:DX": "path", CX: "number" },
    otherArgs: { DTA: "block" },
    setsCarry: true,
  },
  0x4304: {
    name: "DR DOS get encrypted password",
    args: { "DS:DX": "path" },
    results: { CX: "number" },
    setsCarry: true,
  },
  0x4305: { name: "DR DOS set extended attributes", args: { "DS:DX": "path", CX: "number" }, setsCarry: true },
  0x4306: { name: "DR DOS get file owner", args: { "DS:DX": "path" }, results: { CX: "number" }, setsCarry: true },
  0x4307: { name: "DR DOS set file owner", args: { "DS:DX": "path", CX: "number" }, setsCarry: true },
  0x4412: { name: "DR DOS version", results: { AX: "number" }, setsCarry: true, mayChange: ["DX"] },
  0x4414: { name: "DR DOS set global password", args: { "DS:DX": "block" }, setsCarry: true },
  0x4416: { name: "DR DOS history control", args: { DL: "number" }, results: { AL: "number" }, setsCarry: true },
  0x4417: {
    name: "DR DOS SHARE and HILOAD control",
    args: { DH: "number", DL: "number" },
    results: { AX: "number" },
    setsCarry: true,
  },
  0x4418: { name: "DR DOS get variables", results: { "ES:BX": "pointer" }, setsCarry: true },
  0x4451: { name: "Concurrent DOS version", results: { AX: "number" }, setsCarry: true, mayChange: ["DX"] },
  0x4452: { name: "DR DOS version", results: { AX: "number" }, setsCarry: true, mayChange: ["DX"] },
  0x4454: { name: "DR DOS set global password", args: { "DS:DX": "block" }, setsCarry: true },
  0x4456: { name: "DR DOS history control", args: { DL: "number" }, results: { AL: "number" }, setsCarry: true },
  0x4457: {
    name: "DR DOS SHARE and HILOAD control",
    args: { DH: "number", DL: "number" },
    results: { AX: "number" },
    setsCarry: true,
  },
  0x4458: { name: "DR DOS get variables", results: { "ES:BX": "pointer" }, setsCarry: true },
  // It passes on to the CP/M-86 function in CL.
  0x4459: {
    name: "Multiuser DOS call",
    args: { CL: "number", DX: "number" },
    results: { AX: "number" },
    setsCarry: true,
    mayChange: EVERY_REGISTER,
  },
  0x445a: {
    name: "Concurrent DOS user groups",
    args: { CX: "number", BX: "number" },
    results: { BX: "number" },
    setsCarry: true,
  },
  // It runs a program, as EXEC does.
  0x4b80: {
    name: "DR DOS run loaded kernel file",
    args: { "DS:DX": "path", ES: "segment" },
    setsCarry: true,
    mayChange: EVERY_REGISTER,
  },
};
