import { COMPILER } from "../../src/machine/v86/layout.js";
import { add, call, func, load, store, sub, type Value } from "../wat.js";

// These run while v86 compiles, and append WebAssembly to the module that `$builder` is making.

/** WebAssembly opcodes. */
export const OP = {
  get: 0x20,
  set: 0x21,
  load: 0x28,
  loadLong: 0x29,
  store: 0x36,
  const: 0x41,
  constLong: 0x42,
  above: 0x4b,
  aboveLong: 0x56,
  add: 0x6a,
  sub: 0x6b,
  and: 0x71,
  or: 0x72,
  shl: 0x74,
  addLong: 0x7c,
  extend: 0xad,
} as const;
/** In a compiled function, local 0 is its parameter, and the registers follow. */
export const FIRST_REGISTER_LOCAL = 1;
/** The alignment and the offset that follow a load or a store. */
const PLAIN_ACCESS = [2, 0];

export const emittedBytes = load(32, "$builder", COMPILER.BUILDER_BYTES);
export const emittedLength = load(32, "$builder", COMPILER.BUILDER_LENGTH);

export const emit = (...bytes: Value[]): string => bytes.map((byte) => call("$emit", "$builder", byte)).join(" ");
export const emitConstant = (constant: Value): string => call("$v86.WasmBuilder9const_i32", "$builder", constant);
export const emitWith = (constant: Value, operation: number): string => `${emitConstant(constant)} ${emit(operation)}`;
export const emitLoad = (address: Value, opcode: number = OP.load): string =>
  `${emitConstant(address)} ${emit(opcode, ...PLAIN_ACCESS)}`;
export const emitStore = (address: Value, ...operand: string[]): string =>
  `${emitConstant(address)} ${operand.join(" ")} ${emit(OP.store, ...PLAIN_ACCESS)}`;

/** If what was emitted last is true: after `undo`, leaves compiled code, and has the interpreter run the instruction. */
export const emitDeclineIf = (...undo: string[]): string =>
  [
    call("$v86.if_void", "$builder"),
    ...undo,
    call("$v86.gen_trigger_ud", "$context"),
    call("$v86.block_end", "$builder"),
  ].join(" ");

/** Has v86 append some opcode, and so grow its buffer, and then puts the byte in its place. */
export function emitter(): string {
  return func(
    "emit",
    { params: "builder byte" },
    call("$v86.WasmBuilder6eq_i32", "$builder"),
    store(8, sub(add(emittedBytes, emittedLength), 1), "$byte"),
  );
}
