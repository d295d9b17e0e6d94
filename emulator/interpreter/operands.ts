import { REGISTER, SEGMENT, TLB, V86 } from "../../src/machine/v86/layout.js";
import { isOutside, sizeAddress, windowOf } from "../checks/limits.js";
import { isNull, usesDescriptors } from "../checks/state.js";
import { add, and, below, byteOf, call, choose, eq, ifElse, increase, isAny, jumpIf, load, mul } from "../wat.js";
import { loadSignedByte, ne, not, or, set, shl, shr, store, sub, when, xor, type Value, type Width } from "../wat.js";
import { EIGHT, type Mode } from "./mode.js";

// Registers live in v86's memory too, so an operand of either kind is a pointer. Whatever can fail comes first, and
// branches to $uncommon with nothing changed.

export const [AX, CX, DX, BX, SP, BP, SI, DI] = EIGHT.map((index) => V86.REGISTERS + 4 * index) as [
  number,
  number,
  number,
  number,
  number,
  number,
  number,
  number,
];

/** An address below v86's variables, which always holds zero. */
const NONE = 0;
export const HAS_SIB = 4;
const NO_BASE = 5;

export const baseOf = (segment: number): number => V86.SEGMENT_BASES + 4 * segment;
export const selectorOf = (segment: number): string => load(16, V86.SEGMENTS + 2 * segment);

/** A descriptor is loaded by a call, which a loop does not make. */
export const loadsSegments = (mode: Mode): boolean => mode.kind !== "protected";

/** Where there are no descriptors, it leaves the selector in `$left`. */
export function loadSegment(mode: Mode, segment: number, selector: Value): string {
  const paragraph = [
    set("$left", selector),
    store(16, V86.SEGMENTS + 2 * segment, "$left"),
    store(8, V86.SEGMENT_IS_NULL + segment, 0),
    store(32, baseOf(segment), shl("$left", 4)),
  ];
  if (mode.kind === "real") return paragraph.join(" ");
  return ifElse(usesDescriptors, [jumpIf(not(call("$load_common_data", segment, selector)), "$uncommon")], paragraph);
}

export function register(width: Width, index: Value): string {
  return add(V86.REGISTERS, width === 8 ? add(and(shl(index, 2), 12), shr(index, 2)) : shl(index, 2));
}

/** Points `target` at `bytes` bytes of plain RAM within one page, and leaves the page's TLB entry in `$entry`. */
function locate(target: string, linear: Value, bytes: Value): string {
  return [
    set(target, linear),
    set("$entry", load(32, shl(shr(target, 12), 2), "@TLB")),
    jumpIf(ne(and("$entry", "$readable"), TLB.valid), "$uncommon"),
    bytes === 1 ? "" : jumpIf(below(sub(0x1000, bytes), and(target, 0xfff)), "$uncommon"),
    set(target, xor(and("$entry", -4096), target)),
  ].join(" ");
}

/** After `locateIn` or `modrm`. */
export const mustBeWritable = jumpIf(and("$entry", TLB.readOnly | TLB.hasCode), "$uncommon");

/**
 * `locate` for an offset in the segment whose base is at `base`. An operand that is not wholly inside the segment is
 * uncommon. A segment that cannot be written makes the page look read-only.
 */
export function locateIn(mode: Mode, target: string, base: Value, offset: Value, bytes: Value): string {
  const located = locate(target, add(load(32, base), offset), bytes);
  if (mode.kind === "real")
    return `${bytes === 1 ? "" : jumpIf(below(sub(0x10000, bytes), offset), "$uncommon")} ${located}`;
  return [
    set("$segment", shr(sub(base, V86.SEGMENT_BASES), 2)),
    jumpIf(isNull("$segment"), "$uncommon"),
    jumpIf(isOutside(windowOf("$segment"), sizeAddress("$segment", 0), offset, bytes), "$uncommon"),
    located,
    set("$entry", or("$entry", mul(`(i64.eqz (i64.load ${sizeAddress("$segment", 1)}))`, TLB.readOnly))),
  ].join(" ");
}

export const unlessOverridden = (base: Value): string => choose("$override", "$override", base);

export const field = and(shr("$modrm", 3), 7);
export const isRegisterForm = eq(shr("$modrm", 6), 3);
const mustBeMemory = jumpIf(isRegisterForm, "$uncommon");
const readModrm = `${set("$modrm", load(8, "$code", 1))} ${increase("$code", 2)}`;

/** Leaves a memory operand's offset in `$rm` and the address of its segment's base in `$left`, and moves `$code` on. */
function effectiveAddress({ address }: Mode): string {
  if (typeof address === "string") return ifElse(eq(address, -1), [effectiveAddress32()], [effectiveAddress16()]);
  return address === 16 ? effectiveAddress16() : effectiveAddress32();
}

/**
 * The "single" copy finds its operand before it dispatches, which keeps it small. `$bytes` is the operand's size, or 0
 * if only its offset counts, as for LEA. Leaves `$after` pointing past it.
 */
export function locateAhead(mode: Mode): string {
  const index = and("$modrm", 7);
  const inRegister = [set("$rm", choose(eq("$bytes", 1), register(8, index), register(32, index))), set("$entry", 0)];
  const located = when("$bytes", locateIn(mode, "$rm", unlessOverridden("$left"), "$rm", "$bytes"));
  return `${readModrm} ${ifElse(isRegisterForm, inRegister, [effectiveAddress(mode), located])} ${set("$after", "$code")}`;
}

/** Points `$rm` at the operand of a ModR/M byte, and `$code` past it. */
export function modrm(mode: Mode, width: Width, bytes = width / 8): string {
  if (mode.kind === "single") return set("$code", "$after");
  return `${readModrm} ${ifElse(
    isRegisterForm,
    [set("$rm", register(width, and("$modrm", 7))), set("$entry", 0)],
    [effectiveAddress(mode), locateIn(mode, "$rm", unlessOverridden("$left"), "$rm", bytes)],
  )}`;
}

/** As `modrm`, for an offset and the selector behind it. */
export function farPointer(mode: Mode): string {
  return `${modrm(mode, mode.word, mode.word / 8 + 2)} ${mustBeMemory}`;
}

/** As `modrm`, but `$rm` is the operand's offset. */
export function operandOffset(mode: Mode): string {
  if (mode.kind === "single") return `${modrm(mode, mode.word)} ${mustBeMemory}`;
  return `${readModrm} ${mustBeMemory} ${effectiveAddress(mode)}`;
}

/** The register that an opcode names in its low bits. The "single" copy has one piece of code for all eight. */
export function ownRegister(mode: Mode, width: Width, index: number): string {
  return register(width, mode.kind === "single" ? and(load(8, "$code"), 7) : index);
}

function effectiveAddress16(): string {
  const form = and("$modrm", 7);
  const [ds, ss] = [4 * SEGMENT.ds, 4 * SEGMENT.ss];
  const sum = add(
    load(16, byteOf([BX, BX, BP, BP, SI, DI, BP, BX], form)),
    load(16, byteOf([SI, DI, SI, DI, NONE, NONE, NONE, NONE], form)),
  );
  const displacement = choose(
    and("$modrm", 0x80),
    load(16, "$code"),
    choose(and("$modrm", 0x40), loadSignedByte("$code"), 0),
  );
  return ifElse(
    eq(and("$modrm", 0xc7), 6),
    [set("$rm", load(16, "$code")), set("$left", baseOf(SEGMENT.ds)), increase("$code", 2)],
    [
      set("$rm", and(add(sum, displacement), 0xffff)),
      set("$left", add(V86.SEGMENT_BASES, byteOf([ds, ds, ss, ss, ds, ds, ss, ds], form))),
      increase("$code", shr("$modrm", 6)),
    ],
  );
}

function effectiveAddress32(): string {
  const form = shr("$modrm", 6);
  const [sibIndex, sibScale] = [and(shr("$top", 3), 7), shr("$top", 6)];
  const displacement32 = [increase("$rm", load(32, "$code")), increase("$code", 4)];
  return [
    set("$rm", 0),
    set("$left", and("$modrm", 7)),
    when(
      eq("$left", HAS_SIB),
      set("$top", load(8, "$code")),
      increase("$code", 1),
      set("$left", and("$top", 7)),
      set("$rm", choose(eq(sibIndex, REGISTER.sp), 0, shl(load(32, register(32, sibIndex)), sibScale))),
    ),
    ifElse(
      and(eq(form, 0), eq("$left", NO_BASE)),
      [...displacement32, set("$left", baseOf(SEGMENT.ds))],
      [
        increase("$rm", load(32, register(32, "$left"))),
        when(eq(form, 1), increase("$rm", loadSignedByte("$code")), increase("$code", 1)),
        when(eq(form, 2), ...displacement32),
        set("$left", choose(isAny("$left", REGISTER.sp, REGISTER.bp), baseOf(SEGMENT.ss), baseOf(SEGMENT.ds))),
      ],
    ),
  ].join(" ");
}

/** Ends an instruction whose last byte is `length` on from `$code`. */
export function done(length: Value): string {
  return `${set("$start", add("$code", length))} (br $next)`;
}
