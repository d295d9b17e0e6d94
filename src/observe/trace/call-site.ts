import type { GuestMemory } from "../../machine/memory.js";
import type { Machine } from "../../machine/machine.js";
import { linear, type Registers } from "../../machine/registers.js";
import { FRAME_BYTES, OPCODE, type Call } from "../../session/call-stack.js";
import type { CodeAddress } from "../address.js";

const CALL = { near: 0xe8, far: 0x9a, group: 0xff };
const SEGMENT_PREFIXES = [0x26, 0x2e, 0x36, 0x3e];
/** In the middle bits of the ModR/M byte. */
const INDIRECT_CALLS = [2, 3];
const DIRECT_ADDRESS = 6;

/** The INT or CALL that ends at a return address. With none, as for a hardware interrupt, it is that address itself. */
export function callSiteBefore(
  memory: GuestMemory,
  { cs, ip }: { cs: number; ip: number },
  vector?: number,
): CodeAddress {
  const byteBefore = (distance: number): number => memory.byte(linear(cs, ip) - distance);
  const start = (ip - lengthOfCall(byteBefore, vector)) & 0xffff;
  return { cs, ip: start, linear: linear(cs, start) };
}

/** At a call's handler: the registers as its caller had them. */
export function callerRegisters(
  { memory, registers }: Machine,
  call: Call,
  flags: number,
): ReturnType<Registers["full"]> {
  const { cs, ip } = callSiteBefore(memory, call.caller, call.vector);
  const sp = (call.registers.sp + FRAME_BYTES) & 0xffff;
  return Object.assign(registers.full(), { ax: call.registers.ax, cs, ip, sp, flags });
}

function lengthOfCall(byteBefore: (distance: number) => number, vector: number | undefined): number {
  if (byteBefore(2) === OPCODE.int && byteBefore(1) === vector) return 2;
  if (byteBefore(5) === CALL.far) return 5;
  const indirect = [2, 3, 4].find(
    (length) => byteBefore(length) === CALL.group && indirectCallBytes(byteBefore(length - 1)) === length,
  );
  if (indirect) return indirect + Number(SEGMENT_PREFIXES.includes(byteBefore(indirect + 1)));
  return byteBefore(3) === CALL.near ? 3 : Number(byteBefore(1) === OPCODE.int3);
}

/** The length of the CALL with this ModR/M byte, or 0 if it is another instruction. */
function indirectCallBytes(modrm: number): number {
  const [mode, operation, base] = [modrm >> 6, (modrm >> 3) & 7, modrm & 7];
  if (!INDIRECT_CALLS.includes(operation)) return 0;
  if (mode === 3) return 2;
  return 2 + (mode === 0 && base === DIRECT_ADDRESS ? 2 : mode);
}
