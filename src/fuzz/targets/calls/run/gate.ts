import type { FuzzCall } from "../case.js";
import { FAR_CALL, isDosFunction, routineOf, vectorOf } from "../functions.js";
import type { DataArea } from "./data-area.js";
import { CELL } from "./layout.js";

const INT = 0xcd;
const CS = 0x2e;
/** Each is followed by the address of its operand. */
const OPCODE = {
  push: [CS, 0xff, 0x36],
  pop: [CS, 0x8f, 0x06],
  callNear: [CS, 0xff, 0x16],
  callFar: [CS, 0xff, 0x1e],
  jump: [CS, 0xff, 0x26],
};

/** The address of the code by which the interpreter makes this call. It has its own for INT 21h, which is named by 0. */
export function gateOf({ fn, pushes }: FuzzCall, data: DataArea): number {
  if (isDosFunction(fn)) return 0;
  const call = callOf(fn);
  const withStack =
    pushes === undefined ? call : [...on("push", CELL.stackWord), ...call, ...on("pop", CELL.stackWord)];
  return data.code([...withStack, ...on("jump", CELL.returnAddress)]);
}

function callOf(fn: number): number[] {
  const vector = vectorOf(fn);
  if (vector !== undefined) return [INT, vector];
  if (fn === FAR_CALL) return on("callFar", CELL.cursor);
  return routineOf(fn) === undefined ? [] : on("callNear", CELL.cursor);
}

function on(name: keyof typeof OPCODE, address: number): number[] {
  return [...OPCODE[name], address & 0xff, address >> 8];
}
