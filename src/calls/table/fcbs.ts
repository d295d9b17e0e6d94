import { FCB_EXTENSION, FOUND_BY_FCB, OPEN_FCB, PARSED_FCB, RANDOM_RECORD, fcbStart } from "../structures/fcb.js";
import { shifted, type Member } from "../structures/member.js";
import type { FunctionTable, Layout } from "./types.js";

/** The members lie behind the FCB's extension, if it has one. */
function inFcb(members: Member[]): Layout {
  return (call) => shifted(members, fcbStart(call.bytes("DS:DX")[0]));
}

const openFcb = inFcb(OPEN_FCB);
const foundByFcb: Layout = (call) => {
  const start = fcbStart(call.bytes("DS:DX")[0]);
  return [...shifted(FOUND_BY_FCB, start), ...(start > 0 ? FCB_EXTENSION : [])];
};

/** Files by file control block. */
export const FCBS: FunctionTable = {
  0x0f: { name: "FCB open", args: { "DS:DX": "fcb" }, results: { AL: "status" }, fills: { "DS:DX": openFcb } },
  0x10: { name: "FCB close", args: { "DS:DX": "fcb" }, results: { AL: "status" }, fills: { "DS:DX": openFcb } },
  0x11: {
    name: "FCB find first",
    args: { "DS:DX": "fcb" },
    results: { AL: "status" },
    otherResults: { DTA: "fcb" },
    fills: { DTA: foundByFcb },
  },
  0x12: {
    name: "FCB find next",
    args: { "DS:DX": "fcb" },
    results: { AL: "status" },
    otherResults: { DTA: "fcb" },
    fills: { DTA: foundByFcb },
  },
  0x13: { name: "FCB delete", args: { "DS:DX": "fcb" }, results: { AL: "status" } },
  0x14: {
    name: "FCB read",
    args: { "DS:DX": "fcb" },
    results: { AL: "status" },
    otherResults: { DTA: "buffer" },
    fills: { "DS:DX": openFcb, DTA: "data" },
  },
  0x15: {
    name: "FCB write",
    args: { "DS:DX": "fcb" },
    otherArgs: { DTA: "block" },
    results: { AL: "status" },
    fills: { "DS:DX": openFcb },
  },
  0x16: { name: "FCB create", args: { "DS:DX": "fcb" }, results: { AL: "status" }, fills: { "DS:DX": openFcb } },
  0x17: { name: "FCB rename", args: { "DS:DX": "rename-fcb" }, results: { AL: "status" } },
  0x21: {
    name: "FCB random read",
    args: { "DS:DX": "fcb" },
    results: { AL: "status" },
    otherResults: { DTA: "buffer" },
    fills: { "DS:DX": openFcb, DTA: "data" },
  },
  0x22: {
    name: "FCB random write",
    args: { "DS:DX": "fcb" },
    otherArgs: { DTA: "block" },
    results: { AL: "status" },
    fills: { "DS:DX": openFcb },
  },
  0x23: {
    name: "FCB file size",
    args: { "DS:DX": "fcb" },
    results: { AL: "status" },
    fills: { "DS:DX": inFcb([RANDOM_RECORD]) },
  },
  0x24: { name: "FCB set random record", args: { "DS:DX": "fcb" }, fills: { "DS:DX": openFcb } },
  0x27: {
    name: "FCB block read",
    args: { "DS:DX": "fcb", CX: "records" },
    results: { AL: "status", CX: "records" },
    otherResults: { DTA: "buffer" },
    fills: { "DS:DX": openFcb, DTA: "data" },
  },
  0x28: {
    name: "FCB block write",
    args: { "DS:DX": "fcb", CX: "records" },
    otherArgs: { DTA: "block" },
    results: { AL: "status", CX: "records" },
    fills: { "DS:DX": openFcb },
  },
  0x29: {
    name: "parse file name",
    args: { "DS:SI": "path", AL: "number" },
    otherArgs: { "ES:DI": "buffer" },
    results: { AL: "status", "ES:DI": "fcb" },
    otherResults: { SI: "number" },
    fills: { "ES:DI": PARSED_FCB },
  },
};
