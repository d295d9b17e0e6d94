import { SEGMENT, V86 } from "../../src/machine/v86/layout.js";
import { limitOf } from "../checks/state.js";
import { add, below, call, eq, get, jumpIf, load, loadSignedByte, not, put, set, shl, sub, when } from "../wat.js";
import type { Value } from "../wat.js";
import { CONDITIONS, mustBeDefinedFor } from "./flags.js";
import { REAL, loadPart, storePart, wrap, type Mode, type Table } from "./mode.js";
import { CX, baseOf, done, farPointer, loadSegment, loadsSegments, selectorOf } from "./operands.js";
import { locateTop, push, release } from "./stack.js";

const PUSH_CS = 0x0e;
const codeBase = get(baseOf(SEGMENT.cs));

/** The offset in CS of the byte `length` on from `$code`. */
export function offsetAfter(length: number): string {
  return sub(add("$code", length), "$bias", codeBase);
}

/** Puts a near target in `$result`. One beyond the code segment is uncommon. */
function aimAt(mode: Mode, offset: Value): string {
  const isBeyond = below(limitOf(SEGMENT.cs), "$result");
  return `${set("$result", offset)} ${mode.kind === "real" ? "" : jumpIf(isBeyond, "$uncommon")}`;
}

const goToTarget = `${set("$start", add(codeBase, "$result", "$bias"))} (br $next)`;

export function jumpNear(mode: Mode, offset: Value): string {
  return `${aimAt(mode, offset)} ${goToTarget}`;
}

/** After PUSH CS, a near CALL is a far one, and may reach an interrupt's handler. */
export function callNear(mode: Mode, offset: Value, length: number): string {
  const far = `${set("$result", add(codeBase, "$result"))} (br $far)`;
  const follows = eq(load(8, sub("$start", 1)), PUSH_CS);
  return `${aimAt(mode, offset)} ${push(mode, offsetAfter(length))} ${when(follows, far)} ${goToTarget}`;
}

/** In real or virtual 8086 mode. */
export function goFar(selector: Value, offset: Value): string {
  const linear = set("$result", add(shl("$left", 4), "$result"));
  return `${set("$result", offset)} ${loadSegment(REAL, SEGMENT.cs, selector)} ${linear} (br $far)`;
}

/** Through a function of checks/common-segments.ts, which takes the return address from IP and leaves the target there. */
function throughDescriptor(length: number, transfer: string): string {
  return [
    put(V86.IP, sub(add("$code", length), "$bias")),
    when(transfer, set("$result", get(V86.IP)), "(br $far)"),
    put(V86.IP, sub("$start", "$bias")),
    "(br $uncommon)",
  ].join(" ");
}

/** A far JMP or CALL to the offset and the selector that `pointer` points at. */
function jumpFar(mode: Mode, pointer: Value, length: number, isCall: boolean): string {
  // Read first, in case the push lands on them.
  const read = `${set("$modrm", load(16, pointer, mode.word / 8))} ${set("$rm", load(mode.word, pointer))}`;
  if (mode.kind === "real")
    return `${read} ${isCall ? push(mode, selectorOf(SEGMENT.cs), offsetAfter(length)) : ""} ${goFar("$modrm", "$rm")}`;
  const transfer = call("$common_far_jump", "$rm", "$modrm", Number(isCall), Number(mode.word === 32));
  return `${read} ${throughDescriptor(length, transfer)}`;
}

export function callFarIndirect(mode: Mode): string {
  return loadsSegments(mode) ? `${farPointer(mode)} ${jumpFar(mode, "$rm", 0, true)}` : "(br $uncommon)";
}

function returnFar(mode: Mode, released: Value): string {
  const [offset, selector] = [load(mode.word, "$stack"), load(16, "$stack", mode.word / 8)];
  if (mode.kind === "real") return `${locateTop(mode, 2)} ${release(mode, 2, released)} ${goFar(selector, offset)}`;
  const transfer = call("$common_far_return", offset, selector, released, Number(mode.word === 32));
  return `${locateTop(mode, 2)} ${throughDescriptor(0, transfer)}`;
}

/** In `twoByte`, `$code` points at the second byte of the opcode. */
export function addTransfers(mode: Mode, table: Table, twoByte: Table): void {
  const { word, address } = mode;
  const long = 1 + word / 8;
  const by = (length: number, distance: Value): Value => wrap(word, add(offsetAfter(length), distance));
  const [shortTarget, longTarget] = [by(2, loadSignedByte("$code", 1)), by(long, load(word, "$code", 1))];
  CONDITIONS.forEach((condition, index) => {
    // With a prefix they are rare.
    if (!condition || mode.kind === "single") return;
    const isDefined = mustBeDefinedFor(index);
    table[0x70 + index] = `${isDefined} ${when(condition, jumpNear(mode, shortTarget))} ${done(2)}`;
    twoByte[0x80 + index] = `${isDefined} ${when(condition, jumpNear(mode, longTarget))} ${done(long)}`;
  });
  const count = loadPart(address, CX);
  const countDown = `${set("$left", sub(count, 1))} ${storePart(address, CX, "$left")}`;
  table[0xe2] = `${aimAt(mode, shortTarget)} ${countDown} ${when("$left", goToTarget)} ${done(2)}`;
  table[0xe3] = `${when(not(count), jumpNear(mode, shortTarget))} ${done(2)}`;
  table[0xe8] = callNear(mode, longTarget, long);
  table[0xe9] = jumpNear(mode, longTarget);
  table[0xeb] = jumpNear(mode, shortTarget);
  const returnNear = (released: Value): string =>
    `${locateTop(mode, 1)} ${aimAt(mode, load(word, "$stack"))} ${release(mode, 1, released)} ${goToTarget}`;
  table[0xc2] = returnNear(load(16, "$code", 1));
  table[0xc3] = returnNear(0);
  if (!loadsSegments(mode)) return;
  table[0x9a] = jumpFar(mode, add("$code", 1), long + 2, true);
  table[0xea] = jumpFar(mode, add("$code", 1), long + 2, false);
  table[0xca] = returnFar(mode, load(16, "$code", 1));
  table[0xcb] = returnFar(mode, 0);
}
