import { X87_ERROR, type Pointers, type X87State } from "../v86/index.js";
import { kindOf, readExtended, writeExtended } from "./numbers.js";
import { ALL_EXCEPTIONS } from "./operation.js";

export const STATUS = {
  c0: 0x100,
  c1: 0x200,
  c2: 0x400,
  c3: 0x4000,
  top: 0x3800,
  errorSummary: 0x80,
  busy: 0x8000,
} as const;

const INITIAL_CONTROL = 0x37f;
const CONTROL = { writable: 0x1f3f, alwaysSet: 0x40 };
const TAG = { valid: 0, zero: 1, special: 2, empty: 3 };
const REGISTER_BYTES = 10;
const FIELDS = 7;
const OPCODE_BITS = 0x7ff;
const EIGHT = [0, 1, 2, 3, 4, 5, 6, 7];
const NO_POINTERS: Pointers = { opcode: 0, codeOffset: 0, codeSelector: 0, dataOffset: 0, dataSelector: 0 };

export const statusWord = ({ status, top }: X87State): number => status | (top << 11);

/** Sets the status word but for the top of the stack. Its summary bits follow from the exceptions that are not masked. */
export function setStatus(state: X87State, word: number): void {
  const summary = STATUS.errorSummary | STATUS.busy;
  const isPending = (word & ~state.control & ALL_EXCEPTIONS) !== 0;
  state.status = (word & ~summary & ~STATUS.top) | (isPending ? summary : 0);
  if (!isPending) state.error = X87_ERROR.unreported;
}

export function setControl(state: X87State, word: number): void {
  state.control = (word & CONTROL.writable) | CONTROL.alwaysSet;
  setStatus(state, state.status);
}

export function initialize(state: X87State): void {
  state.control = INITIAL_CONTROL;
  setStatus(state, 0);
  state.top = 0;
  state.empty = 0xff;
  state.pointers = NO_POINTERS;
}

/** FNSTENV, or with the registers FNSAVE. */
export function save(state: X87State, withRegisters: boolean): void {
  const { operand } = state;
  const size = state.has32BitOperand ? 4 : 2;
  const tags = EIGHT.reduce((word, index) => word | (tagOf(state, index) << (2 * index)), 0);
  const fields = [...[state.control, statusWord(state), tags].map(padded), ...pointerFields(state)];
  fields.forEach((field, index) => operand.writeUIntLE(size === 4 ? field >>> 0 : field & 0xffff, size * index, size));
  for (const index of EIGHT)
    writeExtended(state.register((state.top + index) & 7), operand, FIELDS * size + REGISTER_BYTES * index);
  if (!state.write(FIELDS * size + (withRegisters ? 8 * REGISTER_BYTES : 0))) return;
  if (withRegisters) initialize(state);
  else setControl(state, state.control | ALL_EXCEPTIONS);
}

/** FLDENV, or with the registers FRSTOR. */
export function restore(state: X87State, withRegisters: boolean): void {
  const { operand } = state;
  const size = state.has32BitOperand ? 4 : 2;
  if (!state.read(FIELDS * size + (withRegisters ? 8 * REGISTER_BYTES : 0))) return;
  const field = (index: number): number => operand.readUIntLE(size * index, size);
  setControl(state, field(0));
  setStatus(state, field(1) & 0xffff);
  state.top = field(1) >> 11;
  state.empty = EIGHT.reduce(
    (bits, index) => bits | (Number(((field(2) >> (2 * index)) & 3) === TAG.empty) << index),
    0,
  );
  state.pointers = readPointers(state, [field(3), field(4), field(5), field(6)]);
  if (!withRegisters) return;
  for (const index of EIGHT)
    state.setRegister((state.top + index) & 7, readExtended(operand, FIELDS * size + REGISTER_BYTES * index));
}

/** The unused half of a 32-bit field reads as ones. */
const padded = (word: number): number => word | ~0xffff;

function tagOf(state: X87State, physical: number): number {
  if (state.empty & (1 << physical)) return TAG.empty;
  const kind = kindOf(state.register(physical));
  return kind === "normal" ? TAG.valid : kind === "zero" ? TAG.zero : TAG.special;
}

/** Real mode stores linear addresses, with their bits from 16 up in the second field, from bit 12. */
function pointerFields({ pointers, usesDescriptors }: X87State): number[] {
  const { opcode, codeOffset, codeSelector, dataOffset, dataSelector } = pointers;
  if (usesDescriptors) return [codeOffset, codeSelector | (opcode << 16), dataOffset, padded(dataSelector)];
  const split = (address: number, low: number): number[] => [padded(address), ((address >>> 16) << 12) | low];
  return [...split((codeSelector << 4) + codeOffset, opcode), ...split((dataSelector << 4) + dataOffset, 0)];
}

function readPointers(state: X87State, [a, b, c, d]: [number, number, number, number]): Pointers {
  if (state.usesDescriptors) {
    return {
      opcode: (b >>> 16) & OPCODE_BITS,
      codeOffset: a,
      codeSelector: b & 0xffff,
      dataOffset: c,
      dataSelector: d & 0xffff,
    };
  }
  const join = (low: number, high: number): number => (low & 0xffff) | ((high >>> 12) << 16);
  return { ...NO_POINTERS, opcode: b & OPCODE_BITS, codeOffset: join(a, b), dataOffset: join(c, d) };
}
