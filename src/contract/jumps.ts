const OPCODE = {
  jccShort: 0x70,
  jcxz: 0xe3,
  jmpShort: 0xeb,
  twoByte: 0x0f,
  jccNear: 0x80,
  jmpNear: 0xe9,
  csPrefix: 0x2e,
};

export type Way = "taken" | "not taken";

/** A conditional jump at this linear address that is made to go one way, from the start of a request's first step. */
export interface ForcedJump {
  address: number;
  way: Way;
}

/** The length of the Jcc or JCXZ of 16-bit code at this offset, or 0 if another instruction is there. */
export function jumpLength(bytes: Uint8Array, offset: number): number {
  const [first = 0, second = 0] = [bytes[offset], bytes[offset + 1]];
  if ((first & 0xf0) === OPCODE.jccShort || first === OPCODE.jcxz) return 2;
  return first === OPCODE.twoByte && (second & 0xf0) === OPCODE.jccNear ? 4 : 0;
}

/** What takes that jump's place so that it always goes one way. It is still one instruction, so the clock is the same. */
export function forcedJump(bytes: Uint8Array, offset: number, way: Way): Uint8Array {
  const length = jumpLength(bytes, offset);
  const opcode = length === 2 ? [OPCODE.jmpShort] : [OPCODE.csPrefix, OPCODE.jmpNear];
  const forced = new Uint8Array(length);
  if (way === "taken") forced.set(bytes.subarray(offset, offset + length));
  forced.set(opcode);
  return forced;
}
