import { DRIVE_PARAMETERS, MEDIA_BYTE, MEDIA_ID } from "../structures/drive.js";
import type { FunctionTable } from "./types.js";

/** Drives and their parameters. */
export const DRIVES: FunctionTable = {
  0x0d: { name: "disk reset" },
  0x0e: { name: "select drive", args: { DL: "drive" }, results: { AL: "number" } },
  0x19: { name: "get drive", results: { AL: "drive" } },
  0x1b: {
    name: "get allocation info",
    results: { AL: "number", CX: "number", DX: "number" },
    otherResults: { "DS:BX": "pointer" },
    mayChange: ["AH"],
    fills: { "DS:BX": MEDIA_BYTE },
    refusesWithFF: true,
  },
  0x1c: {
    name: "get drive allocation info",
    args: { DL: "drive-or-current" },
    results: { AL: "number", CX: "number", DX: "number" },
    otherResults: { "DS:BX": "pointer" },
    mayChange: ["AH"],
    fills: { "DS:BX": MEDIA_BYTE },
    refusesWithFF: true,
  },
  0x1f: {
    name: "get default DPB",
    results: { AL: "status", "DS:BX": "pointer" },
    fills: { "DS:BX": DRIVE_PARAMETERS },
  },
  0x2e: { name: "set verify", args: { AL: "number" } },
  0x32: {
    name: "get DPB",
    args: { DL: "drive-or-current" },
    results: { AL: "status", "DS:BX": "pointer" },
    fills: { "DS:BX": DRIVE_PARAMETERS },
  },
  0x36: {
    name: "get free space",
    args: { DL: "drive-or-current" },
    results: { AX: "number", BX: "number", CX: "number", DX: "number" },
    refusesWithFF: true,
  },
  0x53: { name: "translate BPB", otherArgs: { "DS:SI": "block", "ES:BP": "buffer" }, mayChange: ["AH"] },
  0x54: { name: "get verify", results: { AL: "number" } },
  0x69: {
    name: "disk serial number",
    args: { AL: "number", BL: "drive-or-current" },
    otherArgs: { "DS:DX": "buffer" },
    setsCarry: true,
    fills: { "DS:DX": MEDIA_ID },
  },
};
