import { text } from "../structures/member.js";
import type { FunctionTable, Layout } from "./types.js";

const READ_LINE = 0x0a;
/** The buffer starts with its own size, and then the count of characters. */
const line: Layout = (call) => text("line", 2 + (call.bytes("DS:DX")[0] ?? 0));

/** Character input and output. */
export const CONSOLE: FunctionTable = {
  0x01: { name: "read key with echo", results: { AL: "number" } },
  0x02: { name: "print character", args: { DL: "char" } },
  0x03: { name: "read AUX", results: { AL: "number" } },
  0x04: { name: "write AUX", args: { DL: "char" } },
  0x05: { name: "write printer", args: { DL: "char" } },
  0x06: { name: "direct console I/O", args: { DL: "number" }, results: { AL: "number", ZF: "flag" } },
  0x07: { name: "direct read key", results: { AL: "number" } },
  0x08: { name: "read key", results: { AL: "number" } },
  0x09: { name: "print string", args: { "DS:DX": "dollar-string" } },
  0x0a: { name: "read line", otherArgs: { "DS:DX": "buffer" }, results: { "DS:DX": "line" }, fills: { "DS:DX": line } },
  0x0b: { name: "check input", results: { AL: "number" } },
  0x0c: {
    name: "flush and read",
    args: { AL: "number" },
    otherArgs: { "DS:DX": "buffer" },
    results: { AL: "number" },
    otherResults: { ZF: "flag" },
    fills: { "DS:DX": (call) => (call.register("AL") === READ_LINE ? line(call) : []) },
  },
  0x64: { name: "set driver lookahead", args: { AL: "number" }, mayChange: ["AH"] },
};
