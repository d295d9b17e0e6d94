import type { Raster } from "./devices/raster.js";
import type { GuestMemory } from "./memory.js";
import type { Registers } from "./registers.js";

const OPCODE = { testAl: 0xa8, andAl: 0x24, testRegister: 0x84, shiftByOne: 0xd0, movDx: 0xba, inAl: 0xec };
/** The ModRM bytes of TEST AL,AH both ways round, and of ROR, RCR and SHR on AL. */
const MODRM = { alWithAh: [0xc4, 0xe0], alRight: [0xc8, 0xd8, 0xe8] };
const JUMP = { jc: 0x72, jnc: 0x73, jz: 0x74, jnz: 0x75 };
/** The bytes from the IN to the end of the jump, and those of a MOV DX before it. */
const LOOP_BYTES = 5;
const MOV_DX_BYTES = 3;
const LONGEST_ROUND = 4;
/** A look costs as much as several reads, so only one in so many of a loop's reads gets one. */
const READS_PER_LOOK = 4;

/**
 * Finds the loop in which a program waits for the VGA's retrace: IN AL,DX, a test of AL, and a jump back, with or
 * without a MOV DX first. Until the tested bits change its rounds are all alike, so skipping them changes nothing but
 * how long the host takes.
 */
export class RetraceWaits {
  readonly #raster: Raster;
  readonly #memory: GuestMemory;
  readonly #registers: Registers;
  #lastRead = 0;
  #round = 0;
  #evenReads = 0;
  #wantsLook = false;

  constructor(raster: Raster, memory: GuestMemory, registers: Registers) {
    this.#raster = raster;
    this.#memory = memory;
    this.#registers = registers;
  }

  reset(): void {
    this.#lastRead = this.#round = this.#evenReads = 0;
    this.#wantsLook = false;
  }

  /** At a read of the status: gives whether `skippable` should be asked straight after this instruction. */
  noteRead(now: number): boolean {
    const round = now - this.#lastRead;
    this.#evenReads = round === this.#round && round <= LONGEST_ROUND ? this.#evenReads + 1 : 0;
    this.#lastRead = now;
    this.#round = round;
    return (this.#wantsLook = this.#evenReads % READS_PER_LOOK === 1);
  }

  /** Between instructions: how many can be skipped of the `room` that is left until an interrupt may come. */
  skippable(now: number, room: number): number {
    if (!this.#wantsLook) return 0;
    this.#wantsLook = false;
    const [read, round] = [this.#lastRead, this.#round];
    const mask = now - read <= 1 ? this.#awaitedBits() : undefined;
    if (mask === undefined) return 0;
    const until = Math.min(this.#raster.steadyUntil(read, mask), now + room);
    // The last round is executed, and reads the other bits afresh.
    return round * Math.max(0, Math.floor((until - now) / round) - 2);
  }

  /** Nothing unless the processor is just behind the IN of such a loop, and is to go round again. */
  #awaitedBits(): number | undefined {
    const lead = this.#round === LONGEST_ROUND ? MOV_DX_BYTES : 0;
    const code = this.#memory.read(this.#registers.linearIp - 1 - lead, lead + LOOP_BYTES);
    const [first, test = 0, operand = 0, jump] = code.subarray(lead);
    const isLoop = first === OPCODE.inAl && code.readInt8(code.length - 1) === -code.length;
    if (!isLoop || (lead > 0 && (code[0] !== OPCODE.movDx || this.#registers.is32))) return undefined;
    const { ax } = this.#registers;
    const isByCarry = jump === JUMP.jc || jump === JUMP.jnc;
    if (!isByCarry && jump !== JUMP.jz && jump !== JUMP.jnz) return undefined;
    const mask = isByCarry ? bitsInCarry(test, operand) : bitsInZeroFlag(test, operand, ax >> 8);
    const goesOnIfSet = jump === JUMP.jc || jump === JUMP.jnz;
    return mask !== undefined && ((ax & mask) !== 0) === goesOnIfSet ? mask : undefined;
  }
}

function bitsInCarry(opcode: number, operand: number): number | undefined {
  return opcode === OPCODE.shiftByOne && MODRM.alRight.includes(operand) ? 1 : undefined;
}

function bitsInZeroFlag(opcode: number, operand: number, ah: number): number | undefined {
  if (opcode === OPCODE.testAl || opcode === OPCODE.andAl) return operand;
  return opcode === OPCODE.testRegister && MODRM.alWithAh.includes(operand) ? ah : undefined;
}
