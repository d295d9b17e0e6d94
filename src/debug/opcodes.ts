import { OPCODE as INTERRUPT_OPCODES } from "../session/call-stack.js";

/** What an instruction does to the flow of control, as far as its first bytes tell. */
export enum Op {
  Plain,
  Prefix,
  /** FFh and 0Fh, which need their second byte. */
  Group,
  TwoByte,
  Push,
  Pop,
  Sti,
  /** This and all below may transfer control. */
  Branch,
  NearBranch,
  Jump,
  FarJump,
  Call,
  FarCall,
  Return,
  FarReturn,
  InterruptReturn,
  Interrupt,
}

export const OPCODE = {
  ...INTERRUPT_OPCODES,
  into: 0xce,
  retfWithCount: 0xca,
  operandSize: 0x66,
  popf: 0x9d,
} as const;

const range = (first: number, last: number): number[] => Array.from({ length: last - first + 1 }, (_, n) => first + n);

const CLASSES: [Op, number[]][] = [
  [Op.Prefix, [0x26, 0x2e, 0x36, 0x3e, 0x64, 0x65, 0x66, 0x67, 0xf0, 0xf2, 0xf3]],
  [Op.Group, [0xff]],
  [Op.TwoByte, [0x0f]],
  [Op.Push, [0x06, 0x0e, 0x16, 0x1e, ...range(0x50, 0x57), 0x60, 0x68, 0x6a, 0x9c]],
  [Op.Pop, [0x07, 0x17, 0x1f, ...range(0x58, 0x5f), 0x61, 0x8f, 0x9d]],
  [Op.Sti, [0xfb]],
  [Op.Branch, [...range(0x70, 0x7f), ...range(0xe0, 0xe3)]],
  [Op.Jump, [0xe9, 0xeb]],
  [Op.FarJump, [0xea]],
  [Op.Call, [0xe8]],
  [Op.FarCall, [0x9a]],
  [Op.Return, [0xc2, 0xc3]],
  [Op.FarReturn, [0xca, 0xcb]],
  [Op.InterruptReturn, [0xcf]],
  [Op.Interrupt, [OPCODE.int3, OPCODE.int, OPCODE.into]],
];

/** By an instruction's first byte. */
export const OPS = new Uint8Array(256);
for (const [op, opcodes] of CLASSES) for (const opcode of opcodes) OPS[opcode] = op;

const GROUP = [Op.Plain, Op.Plain, Op.Call, Op.FarCall, Op.Jump, Op.FarJump, Op.Push, Op.Plain];

export function refine(op: Op.Group | Op.TwoByte, secondByte: number): Op {
  if (op === Op.Group) return GROUP[(secondByte >> 3) & 7] ?? Op.Plain;
  return secondByte >> 4 === 8 ? Op.NearBranch : Op.Plain;
}

const GENERAL = ["ax", "cx", "dx", "bx", "sp", "bp", "si", "di"];
/** The opcodes of a PUSH and of its POP, and the registers that they move. */
const STACK_PAIRS: [number, number, string[]][] = [
  ...GENERAL.map((name, n): [number, number, string[]] => [0x50 + n, 0x58 + n, [name]]),
  ...["es", "cs", "ss", "ds"].map((name, n): [number, number, string[]] => [0x06 + 8 * n, 0x07 + 8 * n, [name]]),
  [0x60, 0x61, GENERAL],
  [0x9c, OPCODE.popf, ["flags"]],
];
const STACK_REGISTERS = new Map(
  STACK_PAIRS.flatMap(([push, pop, names]) => [[push, names] as const, [pop, names] as const]),
);
const NO_REGISTER = [undefined];

/** For each word of a PUSH or a POP, in the order of pushing. */
export function stackRegisters(opcode: number): readonly (string | undefined)[] {
  return STACK_REGISTERS.get(opcode) ?? NO_REGISTER;
}

/** Whether the bytes before a return address can be a CALL. `byteBefore(1)` is the last of them. */
export function followsCall(byteBefore: (distance: number) => number): boolean {
  const isIndirect = (length: number): boolean =>
    byteBefore(length) === 0xff && [Op.Call, Op.FarCall].includes(refine(Op.Group, byteBefore(length - 1)));
  return byteBefore(3) === 0xe8 || byteBefore(5) === 0x9a || [2, 3, 4].some(isIndirect);
}
