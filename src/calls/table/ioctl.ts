import { DEVICE_PARAMETERS, MEDIA_ID } from "../structures/drive.js";
import type { Member } from "../structures/member.js";
import type { FunctionTable } from "./types.js";

/** By the minor code in CL. */
const GENERIC_RESULTS: Record<number, Member[]> = { 0x60: DEVICE_PARAMETERS, 0x66: MEDIA_ID };

/** Device control. */
export const IOCTL: FunctionTable = {
  0x4400: { name: "IOCTL get device info", args: { BX: "handle" }, results: { DX: "number" }, setsCarry: true },
  0x4401: { name: "IOCTL set device info", args: { BX: "handle", DX: "number" }, setsCarry: true },
  0x4402: {
    name: "IOCTL read",
    args: { BX: "handle", CX: "count" },
    otherArgs: { "DS:DX": "buffer" },
    results: { AX: "count" },
    setsCarry: true,
  },
  0x4403: {
    name: "IOCTL write",
    args: { BX: "handle", "DS:DX": "data", CX: "count" },
    results: { AX: "count" },
    setsCarry: true,
  },
  0x4404: {
    name: "IOCTL drive read",
    args: { BL: "drive-or-current", CX: "count" },
    otherArgs: { "DS:DX": "buffer" },
    results: { AX: "count" },
    setsCarry: true,
  },
  0x4405: {
    name: "IOCTL drive write",
    args: { BL: "drive-or-current", CX: "count" },
    otherArgs: { "DS:DX": "data" },
    results: { AX: "count" },
    setsCarry: true,
  },
  0x4406: { name: "IOCTL input status", args: { BX: "handle" }, results: { AL: "number" }, setsCarry: true },
  0x4407: { name: "IOCTL output status", args: { BX: "handle" }, results: { AL: "number" }, setsCarry: true },
  0x4408: { name: "IOCTL is removable", args: { BL: "drive-or-current" }, results: { AX: "number" }, setsCarry: true },
  0x4409: {
    name: "IOCTL is drive remote",
    args: { BL: "drive-or-current" },
    results: { DX: "number" },
    setsCarry: true,
  },
  0x440a: { name: "IOCTL is handle remote", args: { BX: "handle" }, results: { DX: "number" }, setsCarry: true },
  0x440b: { name: "IOCTL set retries", args: { CX: "number", DX: "number" }, setsCarry: true },
  0x440c: {
    name: "IOCTL generic",
    args: { BX: "handle", CX: "number" },
    otherArgs: { "DS:DX": "block" },
    setsCarry: true,
  },
  0x440d: {
    name: "IOCTL generic drive",
    args: { BL: "drive-or-current", CX: "number" },
    otherArgs: { "DS:DX": "block" },
    setsCarry: true,
    fills: { "DS:DX": (call) => GENERIC_RESULTS[call.register("CX") & 0xff] ?? [] },
  },
  0x440e: { name: "IOCTL get drive map", args: { BL: "drive-or-current" }, results: { AL: "number" }, setsCarry: true },
  0x440f: { name: "IOCTL set drive map", args: { BL: "drive-or-current" }, results: { AL: "number" }, setsCarry: true },
  0x4410: {
    name: "IOCTL query handle",
    args: { BX: "handle", CX: "number" },
    results: { AX: "number" },
    setsCarry: true,
  },
  0x4411: {
    name: "IOCTL query drive",
    args: { BL: "drive-or-current", CX: "number" },
    results: { AX: "number" },
    setsCarry: true,
  },
};
