import { COUNTRY_INFO, EXTENDED_COUNTRY_INFO } from "../structures/country.js";
import { text } from "../structures/member.js";
import { EVERY_REGISTER, type FunctionTable, type Layout } from "./types.js";

export const SET_COUNTRY = 0xffff;
const GENERAL_INFO = { table: 1, bytes: 41 };

const countryTable: Layout = ({ register }) => {
  const isWhole = register("AL") === GENERAL_INFO.table && register("CX") >= GENERAL_INFO.bytes;
  return [{ name: "table", offset: 0, bytes: 1 }, ...(isWhole ? EXTENDED_COUNTRY_INFO : [])];
};
/** The byte after the text must stay as it is. */
const capitalized: Layout = (call) => text("text", call.bytes("DS:DX").length + 1);

/** Countries, code pages and double-byte characters. */
export const COUNTRY: FunctionTable = {
  0x38: {
    name: "country info",
    args: { AL: "number", DX: "number" },
    otherArgs: { BX: "number", "DS:DX": "buffer" },
    results: { BX: "number" },
    setsCarry: true,
    fills: { "DS:DX": (call) => (call.register("DX") === SET_COUNTRY ? [] : COUNTRY_INFO) },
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
    fills: { "ES:DI": countryTable },
  },
  0x6520: { name: "capitalize character", args: { DL: "char" }, results: { DL: "char" }, setsCarry: true },
  0x6521: {
    name: "capitalize string",
    args: { "DS:DX": "data", CX: "count" },
    results: { "DS:DX": "data" },
    setsCarry: true,
    fills: { "DS:DX": capitalized },
  },
  0x6522: {
    name: "capitalize ASCIZ string",
    args: { "DS:DX": "path" },
    results: { "DS:DX": "path" },
    setsCarry: true,
    fills: { "DS:DX": capitalized },
  },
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
