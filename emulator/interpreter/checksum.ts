import { FLAG, REGISTER, SEGMENT } from "../../src/machine/v86/layout.js";
import { add, and, below, choose, eq, jumpIf, load, ne, not, or, set, shl, shr, store, sub, when } from "../wat.js";
import type { Value } from "../wat.js";
import { REAL } from "./mode.js";
import { CX, SI, baseOf, locateIn, register } from "./operands.js";

/** An instruction that may follow the ADD, on the same register, and the sum that it leaves of a 17-bit one in `$result`. */
interface Mix {
  /** With AX as the register. */
  bytes: number[];
  sum: string;
}

const MIXES: Mix[] = [
  // ROL reg, 1
  { bytes: [0xd1, 0xc0], sum: or(shl("$result", 1), and(shr("$result", 15), 1)) },
  // ADC reg, 0
  { bytes: [0x83, 0xd0, 0x00], sum: add("$result", shr("$result", 16)) },
];
const OPCODE = { lodsw: 0xad, add: 0x03, loop: 0xe2 };
const ROUND_INSTRUCTIONS = 4;
const LONGEST_LOOP_BYTES = 8;

/**
 * Goes before LODSW. COMMAND.COM sums its transient part after every program, which is most of a short call's
 * instructions: `LODSW / ADD reg, AX / ROL reg, 1 or ADC reg, 0 / LOOP`. This does those rounds that stay within one
 * page and the slice, all but the last two. Those leave AX and the flags as they should be, and coverage sees the LOOP taken.
 */
export function skipChecksumRounds(): string {
  const sum = register(16, "$modrm");
  const isOwnRegister = or(eq("$modrm", REGISTER.bx), eq("$modrm", REGISTER.dx));
  const atMost = (most: Value): string => set("$top", choose(below(most, "$top"), most, "$top"));
  const rounds = ({ bytes, sum: mixed }: Mix): string =>
    when(
      isLoopWith(bytes),
      set("$result", load(16, sum)),
      `(loop $round ${[
        set("$result", add("$result", load(16, "$rm"))),
        set("$result", and(mixed, 0xffff)),
        set("$rm", add("$rm", 2)),
        jumpIf(ne("$rm", "$stack"), "$round"),
      ].join(" ")})`,
      store(16, sum, "$result"),
      store(16, SI, add(load(16, SI), shl("$top", 1))),
      store(16, CX, sub(load(16, CX), "$top")),
      set("$counter", add("$counter", shl("$top", Math.log2(ROUND_INSTRUCTIONS)))),
    );
  return `(block $plain ${[
    jumpIf(ne(load(8, "$code", 1), OPCODE.add), "$plain"),
    set("$modrm", and(shr(load(8, "$code", 2), 3), 7)),
    jumpIf(or("$override", and(load(32, "@FLAGS"), FLAG.direction), not(isOwnRegister)), "$plain"),
    jumpIf(not(below(add(sub("$start", "$page"), LONGEST_LOOP_BYTES), "$room")), "$plain"),
    locateIn(REAL, "$rm", baseOf(SEGMENT.ds), load(16, SI), 2),
    // `$top` is how many whole rounds there is room for.
    set("$top", load(16, CX)),
    atMost(shr(sub(0x1000, and("$rm", 0xfff)), 1)),
    atMost(shr(sub(0x10000, load(16, SI)), 1)),
    atMost(choose(below("$counter", "$limit"), shr(sub("$limit", "$counter"), Math.log2(ROUND_INSTRUCTIONS)), 0)),
    jumpIf(below("$top", 3), "$plain"),
    set("$top", sub("$top", 2)),
    set("$stack", add("$rm", shl("$top", 1))),
    ...MIXES.map(rounds),
  ].join(" ")})`;
}

/** Whether the code is that loop with this mix, on the register in `$modrm`. */
function isLoopWith([opcode = 0, modrm = 0, ...rest]: number[]): string {
  const body = [OPCODE.lodsw, OPCODE.add, add(0xc0, shl("$modrm", 3)), opcode, add(modrm, "$modrm"), ...rest];
  const code = [...body, OPCODE.loop, 0x100 - body.length - 2];
  return and(1, ...code.map((byte, index) => eq(load(8, "$code", index), byte)));
}
