import { SEGMENT, TLB, V86 } from "../../src/machine/v86/layout.js";
import {
  add,
  and,
  below,
  byteOf,
  choose,
  eq,
  jumpIf,
  load,
  loadSignedByte,
  ne,
  set,
  shl,
  shr,
  store,
  sub,
  when,
  xor,
} from "../wat.js";
import type { Value, Width } from "../wat.js";

const PUSH_CS = 0x0e;

// Registers live in v86's memory too, so an operand of either kind is a pointer. Whatever can fail comes first, and
// branches to $uncommon with nothing changed.

export const [AX, CX, DX, BX, SP, BP, SI, DI] = [0, 1, 2, 3, 4, 5, 6, 7].map((index) => V86.REGISTERS + 4 * index) as [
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

export const baseOf = (segment: number): number => V86.SEGMENT_BASES + 4 * segment;
export const selectorOf = (segment: number): string => load(16, V86.SEGMENTS + 2 * segment);

export function loadSegment(segment: number, selector: Value): string {
  const isNull = store(8, V86.SEGMENT_IS_NULL + segment, 0);
  return `${set("$left", selector)} ${store(16, V86.SEGMENTS + 2 * segment, "$left")} ${isNull} ${store(32, baseOf(segment), shl("$left", 4))}`;
}

export function register(width: Width, index: Value): string {
  return add(V86.REGISTERS, width === 8 ? add(and(shl(index, 2), 12), shr(index, 2)) : shl(index, 2));
}

/** Points `target` at `bytes` bytes of plain RAM within one page, and leaves the page's TLB entry in `$entry`. */
function locate(target: string, linear: Value, bytes: number): string {
  return [
    set(target, linear),
    set("$entry", load(32, shl(shr(target, 12), 2), "@TLB")),
    jumpIf(ne(and("$entry", "$readable"), TLB.valid), "$uncommon"),
    bytes > 1 ? jumpIf(shr(add(and(target, 0xfff), bytes - 1), 12), "$uncommon") : "",
    set(target, xor(and("$entry", -4096), target)),
  ].join(" ");
}

/** After `locate` or `modrm`. */
export const mustBeWritable = jumpIf(and("$entry", TLB.readOnly | TLB.hasCode), "$uncommon");

/** `locate` for an offset in the segment whose base is at `base`. An operand that lies across its end is uncommon. */
export function locateIn(target: string, base: Value, offset: Value, bytes: number): string {
  const isAcrossEnd = bytes > 1 ? jumpIf(below(0x10000 - bytes, offset), "$uncommon") : "";
  return `${isAcrossEnd} ${locate(target, add(load(32, base), offset), bytes)}`;
}

export const unlessOverridden = (base: Value): string => choose("$override", "$override", base);

export const field = and(shr("$modrm", 3), 7);
export const isRegisterForm = eq(shr("$modrm", 6), 3);
export const readModrm = `${set("$modrm", load(8, "$code", 1))} ${set("$code", add("$code", 2))}`;

/** Leaves a memory operand's offset in `$rm` and the address of its segment's base in `$left`, and moves `$code` on. */
export function effectiveAddress(): string {
  const mode = and("$modrm", 7);
  const [ds, ss] = [SEGMENT.ds, SEGMENT.ss];
  const sum = add(
    load(16, byteOf([BX, BX, BP, BP, SI, DI, BP, BX], mode)),
    load(16, byteOf([SI, DI, SI, DI, NONE, NONE, NONE, NONE], mode)),
  );
  const displacement = choose(
    and("$modrm", 0x80),
    load(16, "$code"),
    choose(and("$modrm", 0x40), loadSignedByte("$code"), 0),
  );
  return `(if ${eq(and("$modrm", 0xc7), 6)}
    (then ${set("$rm", load(16, "$code"))} ${set("$left", baseOf(ds))} ${set("$code", add("$code", 2))})
    (else
      ${set("$rm", and(add(sum, displacement), 0xffff))}
      ${set(
        "$left",
        add(
          V86.SEGMENT_BASES,
          byteOf(
            [ds, ds, ss, ss, ds, ds, ss, ds].map((index) => 4 * index),
            mode,
          ),
        ),
      )}
      ${set("$code", add("$code", shr("$modrm", 6)))}))`;
}

/** Points `$rm` at the operand of a ModR/M byte, and `$code` past it. */
export function modrm(width: Width, bytes = width / 8): string {
  return `${readModrm} (if ${isRegisterForm}
    (then ${set("$rm", register(width, and("$modrm", 7)))} ${set("$entry", 0)})
    (else ${effectiveAddress()} ${locateIn("$rm", unlessOverridden("$left"), "$rm", bytes)}))`;
}

/** The words are read before the stack changes, and the first ends up deepest. */
export function push(...words: Value[]): string {
  const bytes = 2 * words.length;
  return pushing(bytes, ...words.map((word, index) => store(16, "$stack", word, bytes - 2 - 2 * index)));
}

export function pushDouble(doubleWord: Value): string {
  return pushing(4, store(32, "$stack", doubleWord));
}

function pushing(bytes: number, ...stores: string[]): string {
  return [
    set("$top", and(sub(load(16, SP), bytes), 0xffff)),
    locateIn("$stack", baseOf(SEGMENT.ss), "$top", bytes),
    mustBeWritable,
    ...stores,
    store(16, SP, "$top"),
  ].join(" ");
}

/** Points `$stack` at the words on top of the stack, and changes nothing. */
export function locateTop(words: number): string {
  return `${set("$top", load(16, SP))} ${locateIn("$stack", baseOf(SEGMENT.ss), "$top", 2 * words)}`;
}

/** Leaves `$stack` pointing at the popped words. */
export function pop(words: number, extraBytes: Value = 0): string {
  return `${locateTop(words)} ${store(16, SP, add("$top", 2 * words, extraBytes))}`;
}

/** Ends an instruction whose last byte is `length` on from `$code`. */
export function done(length: number): string {
  return `${set("$start", add("$code", length))} (br $next)`;
}

/** The offset in CS of the byte `length` on from `$code`. */
export function offsetAfter(length: number): string {
  return sub(add("$code", length), "$bias", load(32, baseOf(SEGMENT.cs)));
}

export function goTo(offset: Value): string {
  return `${set("$start", add(load(32, baseOf(SEGMENT.cs)), offset, "$bias"))} (br $next)`;
}

/** After PUSH CS, a near CALL is a far one, and may reach an interrupt's handler. */
export function callTo(offset: Value): string {
  const far = `${set("$result", add(load(32, baseOf(SEGMENT.cs)), offset))} (br $far)`;
  return `${when(eq(load(8, sub("$start", 1)), PUSH_CS), far)} ${goTo(offset)}`;
}

export function branch(condition: Value, length: number, distance: Value): string {
  return `${when(condition, goTo(and(add(offsetAfter(length), distance), 0xffff)))} ${done(length)}`;
}

export function goFar(selector: Value, offset: Value): string {
  return `${set("$result", offset)} ${loadSegment(SEGMENT.cs, selector)} ${set("$result", add(shl("$left", 4), "$result"))} (br $far)`;
}
