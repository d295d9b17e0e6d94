import { FLAG } from "../../src/machine/v86/layout.js";

/** The offsets of the fields of one entry. Sizes come in pairs, for 16-bit and for 32-bit operands. */
export const FORM = {
  TRAITS: 0,
  HANDLER: 1,
  OPERAND_BYTES: 2,
  IMMEDIATE_BYTES: 4,
  /** Operands popped; negative for pushed. A far CALL, INT and IRET check their own, as they may change stacks. */
  STACK: 6,
  FLAGS_READ: 7,
  FLAGS_WRITTEN: 8,
  FLAGS_UNDEFINED: 9,
} as const;
export const FORM_BYTES = 16;
export const TWO_BYTE = 0x100;

export const TRAIT = {
  modrm: 0x01,
  writes: 0x02,
  lockable: 0x04,
  /** The operand's address follows the opcode. */
  absolute: 0x08,
  source: 0x10,
  destination: 0x20,
  /** MOV to and from control and debug registers, whose ModR/M byte never names memory. */
  registersOnly: 0x40,
  /** A near jump, call or return, whose target must lie inside the code segment. */
  near: 0x80,
} as const;

/** What more there is to know of, or do for, an instruction. From `enter` on, compiled code leaves it to the interpreter. */
export const HANDLER = {
  none: 0,
  shift: 1,
  savesFlags: 2,
  translate: 3,
  leave: 4,
  /** MMX and SSE, whose operand is taken to have 16 bytes. */
  vector: 5,
  /** PUSHA and POPA, for which v86 looks at the wrong pages if SP wraps. */
  allRegisters: 6,
  signedMultiply: 7,
  bitString: 8,
  enter: 9,
  bound: 10,
  coprocessor: 11,
  wait: 12,
  debugTrap: 13,
  invalidateCache: 14,
  noOperation: 15,
  debugRegister: 16,
  modelRegister: 17,
  fastSystemCall: 18,
  unimplemented: 19,
  /** LOOPE and LOOPNE, which v86 compiles as if each were the opposite of the other, and so runs past CX = 0. */
  conditionalLoop: 20,
} as const;

/** The arithmetic flags in one byte: the overflow flag takes the place of reserved bit 1. */
export const { carry: CF, parity: PF, adjust: AF, zero: ZF, sign: SF } = FLAG;
export const OF = 0x02;
export const ALL_FLAGS = CF | PF | AF | ZF | SF | OF;
/** By the low four bits of Jcc, SETcc and CMOVcc, halved. */
export const CONDITION_FLAGS = [OF, CF, ZF, CF | ZF, SF, PF, SF | OF, ZF | SF | OF];

type Size = number | readonly [number, number];

interface Form {
  traits?: number;
  handler?: number;
  operand?: Size;
  immediate?: Size;
  stack?: number;
  reads?: number;
  defines?: number;
  undefines?: number;
}

const WORD = [2, 4] as const;
const FAR_POINTER = [4, 6] as const;
const READ = TRAIT.modrm;
const WRITE = TRAIT.modrm | TRAIT.writes;
const UPDATE = WRITE | TRAIT.lockable;
const CMP = 7;
/** By opcode from D8h, and the middle bits of the ModR/M byte. A negative size is written. */
// prettier-ignore
const COPROCESSOR_OPERANDS: Size[][] = [
  Array<Size>(8).fill(4), [4, 0, -4, -4, [14, 28], 2, [-14, -28], -2],
  Array<Size>(8).fill(4), [4, -4, -4, -4, 0, 10, 0, -10],
  Array<Size>(8).fill(8), [8, -8, -8, -8, [94, 108], 0, [-94, -108], -2],
  Array<Size>(8).fill(2), [2, -2, -2, -2, 10, 8, -10, -8],
];

/** Describes the opcode; a list describes it for each value of the ModR/M byte's middle bits. */
type Define = (opcode: number, form: Form | Form[]) => void;

const pair = (size: Size = 0): readonly [number, number] => (typeof size === "number" ? [size, size] : size);
const range = (first: number, count: number): number[] => Array.from({ length: count }, (_, index) => first + index);

/** What Intel's manuals say of each opcode, as bytes for the decoder: an entry at `8 * opcode + middle bits`. */
export function formTable(): Buffer {
  const table = Buffer.alloc(2 * TWO_BYTE * 8 * FORM_BYTES);
  const define: Define = (opcode, forms) => {
    for (const field of range(0, 8)) {
      const form = Array.isArray(forms) ? (forms[field] ?? { traits: READ }) : forms;
      const { traits = 0, handler = 0, stack = 0, reads = 0, defines = 0, undefines = 0 } = form;
      const sizes = [...pair(form.operand), ...pair(form.immediate)];
      table.set(
        [traits, handler, ...sizes, stack, reads, defines | undefines, undefines],
        (8 * opcode + field) * FORM_BYTES,
      );
    }
  };
  defineSized(define, 0, 1);
  defineSized(define, 1, WORD);
  defineStackAndJumps(define);
  defineOthers(define);
  defineTwoByte((opcode, form) => define(TWO_BYTE + opcode, form));
  return table;
}

/** The opcodes whose low bit chooses between a byte and a word. */
function defineSized(defineOpcode: Define, lowBit: number, operand: Size): void {
  const define: Define = (opcode, form) => defineOpcode(opcode + lowBit, form);
  const arithmetic = (operation: number): Form => ({
    traits: operation === CMP ? READ : UPDATE,
    operand,
    reads: operation === 2 || operation === 3 ? CF : 0,
    defines: ALL_FLAGS,
  });
  for (const operation of range(0, 8)) {
    define(8 * operation, arithmetic(operation));
    define(8 * operation + 2, { ...arithmetic(operation), traits: READ });
    define(8 * operation + 4, { ...arithmetic(operation), traits: 0, immediate: operand });
  }
  const withImmediate = (immediate: Size): Form[] => range(0, 8).map((index) => ({ ...arithmetic(index), immediate }));
  define(0x80, withImmediate(operand));
  define(0x82, withImmediate(1));
  define(0x84, arithmetic(CMP));
  define(0x86, { traits: UPDATE, operand });
  define(0x88, { traits: WRITE, operand });
  define(0x8a, { traits: READ, operand });
  define(0xa0, { traits: TRAIT.absolute, operand });
  define(0xa2, { traits: TRAIT.absolute | TRAIT.writes, operand });
  define(0xa8, { immediate: operand, defines: ALL_FLAGS });
  define(0xc6, [{ traits: WRITE, operand, immediate: operand }]);

  const { source, destination, writes } = TRAIT;
  define(0x6c, { traits: destination | writes, operand });
  define(0x6e, { traits: source, operand });
  define(0xa4, { traits: source | destination | writes, operand });
  define(0xa6, { traits: source | destination, operand, defines: ALL_FLAGS });
  define(0xaa, { traits: destination | writes, operand });
  define(0xac, { traits: source, operand });
  define(0xae, { traits: destination, operand, defines: ALL_FLAGS });

  const shifts = (immediate: number): Form[] =>
    range(0, 8).map((kind) => ({
      traits: WRITE,
      handler: HANDLER.shift,
      operand,
      immediate,
      reads: kind === 2 || kind === 3 ? CF : 0,
      ...(kind < 4 ? { defines: CF | OF } : { defines: ALL_FLAGS, undefines: AF }),
    }));
  define(0xc0, shifts(1));
  define(0xd0, shifts(0));
  define(0xd2, shifts(0));

  const test = { ...arithmetic(CMP), immediate: operand };
  const multiply = { ...arithmetic(CMP), undefines: SF | ZF | AF | PF };
  const signed = { ...multiply, handler: HANDLER.signedMultiply };
  const divide = { ...arithmetic(CMP), undefines: ALL_FLAGS };
  define(0xf6, [test, test, { traits: UPDATE, operand }, arithmetic(0), multiply, signed, divide, divide]);
  define(0xfe, [arithmetic(0), arithmetic(0)]);
  define(0xe4, { immediate: 1 });
  define(0xe6, { immediate: 1 });
  define(TWO_BYTE + 0xb0, arithmetic(0));
  define(TWO_BYTE + 0xc0, arithmetic(0));
}

function defineStackAndJumps(define: Define): void {
  const defineNear = (opcode: number, form: Form): void => define(opcode, { ...form, traits: TRAIT.near });
  for (const opcode of [0x06, 0x0e, 0x16, 0x1e, ...range(0x50, 8)]) define(opcode, { stack: -1 });
  for (const opcode of [0x07, 0x17, 0x1f, ...range(0x58, 8)]) define(opcode, { stack: 1 });
  define(0x60, { stack: -8, handler: HANDLER.allRegisters });
  define(0x61, { stack: 8, handler: HANDLER.allRegisters });
  define(0x68, { stack: -1, immediate: WORD });
  define(0x6a, { stack: -1, immediate: 1 });
  define(0x8f, [{ traits: WRITE, operand: WORD, stack: 1 }]);
  define(0x9a, { immediate: FAR_POINTER });
  define(0x9c, { stack: -1, handler: HANDLER.savesFlags, reads: ALL_FLAGS });
  define(0x9d, { stack: 1, defines: ALL_FLAGS });
  defineNear(0xc2, { stack: 1, immediate: 2 });
  defineNear(0xc3, { stack: 1 });
  define(0xc8, { stack: -1, immediate: 3, handler: HANDLER.enter });
  define(0xc9, { stack: 1, handler: HANDLER.leave });
  define(0xca, { stack: 2, immediate: 2 });
  define(0xcb, { stack: 2 });
  define(0xcf, { defines: ALL_FLAGS });
  defineNear(0xe8, { stack: -1, immediate: WORD });
  defineNear(0xe9, { immediate: WORD });
  define(0xea, { immediate: FAR_POINTER });
  for (const opcode of [0xe0, 0xe1]) defineNear(opcode, { immediate: 1, reads: ZF, handler: HANDLER.conditionalLoop });
  for (const opcode of [0xe2, 0xe3, 0xeb]) defineNear(opcode, { immediate: 1 });
  define(0xcd, { immediate: 1 });
  for (const condition of range(0, 16)) {
    const reads = CONDITION_FLAGS[condition >> 1];
    defineNear(0x70 + condition, { immediate: 1, reads });
    define(TWO_BYTE + 0x40 + condition, { traits: READ, operand: WORD, reads });
    defineNear(TWO_BYTE + 0x80 + condition, { immediate: WORD, reads });
    define(TWO_BYTE + 0x90 + condition, { traits: WRITE, operand: 1, reads });
  }
  const count = { traits: UPDATE, operand: WORD, defines: ALL_FLAGS };
  const near = { traits: READ | TRAIT.near, operand: WORD };
  const far = { traits: READ, operand: FAR_POINTER };
  define(0xff, [count, count, { ...near, stack: -1 }, far, near, far, { traits: READ, operand: WORD, stack: -1 }]);
}

function defineOthers(define: Define): void {
  for (const opcode of [0x27, 0x2f]) define(opcode, { reads: CF | AF, defines: ALL_FLAGS, undefines: OF });
  for (const opcode of [0x37, 0x3f]) define(opcode, { reads: AF, defines: ALL_FLAGS, undefines: OF | SF | ZF | PF });
  for (const opcode of [0xd4, 0xd5]) define(opcode, { immediate: 1, defines: ALL_FLAGS, undefines: OF | AF | CF });
  for (const opcode of range(0x40, 16)) define(opcode, { defines: ALL_FLAGS });
  for (const opcode of range(0xb0, 16)) define(opcode, { immediate: opcode < 0xb8 ? 1 : WORD });
  const multiply = {
    traits: READ,
    operand: WORD,
    handler: HANDLER.signedMultiply,
    defines: ALL_FLAGS,
    undefines: SF | ZF | AF | PF,
  };
  define(0x69, { ...multiply, immediate: WORD });
  define(0x6b, { ...multiply, immediate: 1 });
  define(TWO_BYTE + 0xaf, multiply);
  define(0x62, { traits: READ, operand: [4, 8], handler: HANDLER.bound });
  define(0x63, { traits: WRITE, operand: 2, defines: ZF });
  define(0x8c, { traits: WRITE, operand: 2 });
  define(0x8d, { traits: READ });
  define(0x8e, { traits: READ, operand: 2 });
  define(0x9b, { handler: HANDLER.wait });
  define(0x9e, { defines: ALL_FLAGS & ~OF });
  define(0x9f, { handler: HANDLER.savesFlags, reads: ALL_FLAGS & ~OF });
  for (const opcode of [0xc4, 0xc5]) define(opcode, { traits: READ, operand: FAR_POINTER });
  define(0xce, { reads: OF });
  define(0xd6, { reads: CF });
  define(0xd7, { operand: 1, handler: HANDLER.translate });
  define(0xf1, { handler: HANDLER.debugTrap });
  define(0xf5, { reads: CF, defines: CF });
  for (const opcode of [0xf8, 0xf9]) define(opcode, { defines: CF });
  COPROCESSOR_OPERANDS.forEach((sizes, index) => {
    const forms = sizes.map(pair).map(([small, large]): Form => {
      const operand = [Math.abs(small), Math.abs(large)] as const;
      return { traits: small < 0 ? WRITE : READ, operand, handler: HANDLER.coprocessor };
    });
    define(0xd8 + index, forms);
  });
}

function defineTwoByte(define: Define): void {
  // MMX and SSE. Only their length is known here, and whether they store.
  const vector = [...range(0x10, 8), ...range(0x28, 8), ...range(0x50, 0x30), ...range(0xc2, 5), ...range(0xd0, 0x2f)];
  const withByte = [...range(0x70, 4), 0xc2, 0xc4, 0xc5, 0xc6];
  const vectorStores = [0x11, 0x13, 0x17, 0x29, 0x2b, 0x7e, 0x7f, 0xc3, 0xd6, 0xe7];
  for (const opcode of vector) {
    const traits = vectorStores.includes(opcode) ? WRITE : READ;
    define(opcode, { traits, handler: HANDLER.vector, operand: 16, immediate: Number(withByte.includes(opcode)) });
  }
  define(0x77, {});
  for (const opcode of [0x38, 0x3a, 0xd0, 0xf0]) define(opcode, { traits: READ, handler: HANDLER.unimplemented });
  define(0x33, { handler: HANDLER.unimplemented });
  const controlsSse = { traits: READ, operand: 4, handler: HANDLER.unimplemented };
  define(0xae, [{ traits: WRITE, operand: 1 }, { traits: READ, operand: 1 }, controlsSse, controlsSse]);

  const [stores, loads] = [WRITE, READ].map((traits) => ({ traits, operand: 2 })) as [Form, Form];
  const [storesTable, loadsTable] = [stores, loads].map((form) => ({ ...form, operand: 6 })) as [Form, Form];
  const verifies = { ...loads, defines: ZF };
  define(0x00, [stores, stores, loads, loads, verifies, verifies]);
  define(0x01, [storesTable, storesTable, loadsTable, loadsTable, stores, { traits: READ }, loads]);
  for (const opcode of [0x02, 0x03]) define(opcode, verifies);
  define(0x08, { handler: HANDLER.invalidateCache });
  for (const opcode of range(0x18, 8)) define(opcode, { traits: READ });
  for (const opcode of [0x1a, 0x1b]) define(opcode, { traits: READ, handler: HANDLER.noOperation });
  for (const opcode of range(0x20, 4)) define(opcode, { traits: READ | TRAIT.registersOnly });
  for (const opcode of [0x21, 0x23])
    define(opcode, { traits: READ | TRAIT.registersOnly, handler: HANDLER.debugRegister });
  for (const opcode of [0x34, 0x35]) define(opcode, { handler: HANDLER.fastSystemCall });
  for (const opcode of [0x30, 0x32]) define(opcode, { handler: HANDLER.modelRegister });
  for (const opcode of [0xa0, 0xa8]) define(opcode, { stack: -1 });
  for (const opcode of [0xa1, 0xa9]) define(opcode, { stack: 1 });

  const bit = (traits: number): Form => ({ traits, operand: WORD, defines: CF, undefines: OF | SF | AF | PF });
  const bits = [bit(READ), bit(UPDATE), bit(UPDATE), bit(UPDATE)];
  bits.forEach((form, index) => define(0xa3 + 8 * index, { ...form, handler: HANDLER.bitString }));
  define(0xba, [...Array<Form>(4).fill({ traits: READ }), ...bits.map((form) => ({ ...form, immediate: 1 }))]);
  for (const opcode of [0xa4, 0xa5, 0xac, 0xad]) {
    const immediate = Number(opcode % 2 === 0);
    define(opcode, {
      traits: WRITE,
      handler: HANDLER.shift,
      operand: WORD,
      immediate,
      defines: ALL_FLAGS,
      undefines: AF,
    });
  }
  for (const opcode of [0xb2, 0xb4, 0xb5]) define(opcode, { traits: READ, operand: FAR_POINTER });
  for (const opcode of [0xb6, 0xb7, 0xbe, 0xbf]) define(opcode, { traits: READ, operand: 1 + (opcode % 2) });
  define(0xb8, { traits: READ, operand: WORD, defines: ALL_FLAGS });
  for (const opcode of [0xbc, 0xbd])
    define(opcode, { traits: READ, operand: WORD, defines: ZF, undefines: ALL_FLAGS & ~ZF });
  define(0xc7, [{ traits: READ }, { traits: UPDATE, operand: 8, defines: ZF }]);
}
