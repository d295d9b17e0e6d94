import { EVERY_REGISTER, type FunctionTable } from "./types.js";

/** File sharing and the network redirector. */
export const NETWORK: FunctionTable = {
  // Its results are those of the function that the block names.
  0x5d00: {
    name: "server call",
    args: { "DS:DX": "block" },
    results: { CF: "flag", AX: "number" },
    mayChange: EVERY_REGISTER,
  },
  0x5d01: { name: "commit all files", args: { "DS:DX": "block" }, setsCarry: true },
  0x5d02: { name: "close file by name", args: { "DS:DX": "block" }, setsCarry: true },
  0x5d03: { name: "close files of a machine", args: { "DS:DX": "block" }, setsCarry: true },
  0x5d04: { name: "close files of a process", args: { "DS:DX": "block" }, setsCarry: true },
  0x5d05: {
    name: "get open file entry",
    args: { "DS:DX": "block" },
    results: { "ES:DI": "path", BX: "number", CX: "number" },
    otherResults: { ES: "number", DI: "number" },
    setsCarry: true,
  },
  0x5d07: { name: "get printer mode", results: { DL: "number" }, mayChange: ["AH"] },
  0x5d08: { name: "set printer mode", args: { DL: "number" }, mayChange: ["AH"] },
  0x5d09: { name: "flush printer", mayChange: ["AH"] },
  0x5e00: {
    name: "get machine name",
    otherArgs: { "DS:DX": "buffer" },
    results: { "DS:DX": "path", CH: "number", CL: "number" },
    setsCarry: true,
  },
  0x5e01: { name: "set machine name", args: { "DS:DX": "path", CH: "number", CL: "number" }, mayChange: ["AH"] },
  0x5e02: { name: "set printer setup", args: { BX: "number", "DS:SI": "data", CX: "count" }, setsCarry: true },
  0x5e03: {
    name: "get printer setup",
    args: { BX: "number" },
    otherArgs: { "ES:DI": "buffer" },
    results: { "ES:DI": "data", CX: "count" },
    setsCarry: true,
  },
  0x5e04: { name: "set network printer mode", args: { BX: "number", DX: "number" }, setsCarry: true },
  0x5e05: { name: "get network printer mode", args: { BX: "number" }, results: { DX: "number" }, setsCarry: true },
  0x5f00: { name: "get redirection mode", args: { BL: "number" }, results: { BH: "number" }, setsCarry: true },
  0x5f01: { name: "set redirection mode", args: { BL: "number", BH: "number" }, setsCarry: true },
  0x5f02: {
    name: "get redirection",
    args: { BX: "number" },
    otherArgs: { "DS:SI": "buffer", "ES:DI": "buffer" },
    results: { "DS:SI": "path", "ES:DI": "path", BH: "number", BL: "number", CX: "number" },
    setsCarry: true,
    mayChange: ["DX", "BP"],
  },
  0x5f03: {
    name: "redirect device",
    args: { "DS:SI": "path", "ES:DI": "path", BL: "number", CX: "number" },
    setsCarry: true,
  },
  0x5f04: { name: "cancel redirection", args: { "DS:SI": "path" }, setsCarry: true },
  0x5f05: {
    name: "get extended redirection",
    args: { BX: "number" },
    otherArgs: { "DS:SI": "buffer", "ES:DI": "buffer" },
    results: { "DS:SI": "path", "ES:DI": "path", BH: "number", BL: "number", CX: "number", BP: "number" },
    setsCarry: true,
    mayChange: ["DX"],
  },
  0x5f07: { name: "enable drive", args: { DL: "drive" }, setsCarry: true },
  0x5f08: { name: "disable drive", args: { DL: "drive" }, setsCarry: true },
};
