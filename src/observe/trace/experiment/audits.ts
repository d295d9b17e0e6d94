import { AUDITS, BLOCK_SIZE, type Audit } from "../../../calls/audits.js";
import { hasFailed } from "../../../calls/conventions.js";
import { functionOf } from "../../../calls/record.js";
import { registerOf, showRegister } from "../../../calls/registers.js";
import { ABSOLUTE, transferOf } from "../../../calls/sectors.js";
import { MCB } from "../../../calls/structures/mcb.js";
import { PSP } from "../../../calls/structures/psp.js";
import { DOS } from "../../../calls/table/index.js";
import type { DetailedCall } from "../../../contract/experiment.js";
import { findBootVolume } from "../../../disk/fat/volume.js";
import type { Machine } from "../../../machine/machine.js";
import type { GuestMemory } from "../../../machine/memory.js";
import { linear } from "../../../machine/registers.js";
import { describeError } from "../../../report/call-text.js";
import { quote, untilZero } from "../../../report/quoted.js";
import { hex } from "../../../support/hex.js";
import type { RunProgress } from "../../progress.js";
import type { Tracer } from "../tracer.js";
import type { FollowUp, FollowUps } from "./follow-ups.js";

const FN = { setVector: 0x25, allocate: 0x48, free: 0x49, resize: 0x4a };
const DRIVES = ["A", "B", "C", "D"] as const;
const TRUE_NAME = 0x6000;

/** After each call that has succeeded, asks DOS for what the call may have changed. */
export function auditCalls(tracer: Tracer, { machine }: RunProgress, followUps: FollowUps): void {
  const { memory } = machine;
  tracer.listeners.push({
    onReturn(call: DetailedCall) {
      const { number = 0, spec } = functionOf(call);
      if (call.interrupt === ABSOLUTE.write) call.audit = lookAtDisk(machine, call);
      if (call.interrupt !== DOS || hasFailed(spec, call.after ?? {})) return;
      call.audit = lookAfter(memory, call);
      const audits = (AUDITS[number] ?? []).filter(({ shows }) => shows !== "path" || call.psp !== undefined);
      followUps.make(
        call,
        audits.map((audit) => followUpOf(memory, call, audit)),
      );
    },
  });
}

/** What can be seen with no question to DOS. */
function lookAfter(memory: GuestMemory, { before, after = {}, isShells }: DetailedCall): DetailedCall["audit"] {
  const { ax = 0, bx = 0, dx = 0, ds = 0, es = 0 } = before;
  const fn = ax >> 8;
  if (isShells) return undefined;
  if (fn === FN.setVector) return { vector: asGiven(memory.pointer(4 * (ax & 0xff)) === linear(ds, dx)) };
  if (fn === FN.free) return { block: memory.word(linear(es - 1, MCB.owner)) === 0 ? "free" : "in use" };
  if (fn !== FN.allocate && fn !== FN.resize) return undefined;
  const size = memory.word(linear((fn === FN.resize ? es : (after.ax ?? 0)) - 1, MCB.paragraphs));
  return { [BLOCK_SIZE]: size === bx ? asGiven(true) : `${hex(size)}h` };
}

/** Whether the sectors that a call says it has written are on the disk. A further partition is not looked at. */
function lookAtDisk({ drives, memory }: Machine, call: DetailedCall): DetailedCall["audit"] {
  const { drive, offset, bytes, address } = transferOf(call);
  const name = DRIVES[drive];
  const disk = name && !registerOf(call.after!, "CF") ? drives.diskIn(name) : undefined;
  if (!disk) return undefined;
  const start = offset + (findBootVolume(disk)?.layout.offset ?? 0);
  if (start + bytes > disk.size) return undefined;
  return { sectors: asGiven(memory.read(address, bytes).equals(disk.read(start, bytes))) };
}

/** A question about a path borrows the end of the PSP, which is then put back. */
function followUpOf(memory: GuestMemory, call: DetailedCall, { name, ask, shows }: Audit): FollowUp {
  const { before, after = {}, psp = 0 } = call;
  const asked = ask(before, after);
  const [dot] = PSP.fcbs;
  const pointers = { ds: psp, si: asked.ax === TRUE_NAME ? dot : PSP.tail, es: psp, di: PSP.tail };
  const registers = shows === "path" ? { ...asked, ...pointers } : asked;
  let borrowed: Buffer | undefined;
  return {
    registers,
    prepare() {
      if (shows !== "path") return;
      borrowed = memory.read(linear(psp, dot), PSP.bytes - dot);
      memory.write(linear(psp, dot), Buffer.from(".\0"));
    },
    onAnswer(answer) {
      const path = borrowed && quote(untilZero(memory.read(linear(psp, PSP.tail), PSP.bytes - PSP.tail)));
      if (borrowed) memory.write(linear(psp, dot), borrowed);
      const { spec } = functionOf({ interrupt: DOS, before: registers, buffersBefore: {} });
      const value = (): string => {
        if (shows === "path") return path ?? "";
        if (typeof shows === "function") return asGiven(shows(answer, before));
        return `${shows.map((register) => showRegister(answer, register)).join("")}h`;
      };
      (call.audit ??= {})[name] = hasFailed(spec, answer) ? describeError(answer.ax ?? 0) : value();
    },
  };
}

function asGiven(isSo: boolean): string {
  return isSo ? "what was given" : "something else";
}
