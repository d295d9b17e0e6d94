import { AUDITS, type Audit } from "../../../calls/audits.js";
import { hasFailed } from "../../../calls/conventions.js";
import { functionOf } from "../../../calls/record.js";
import { showRegister } from "../../../calls/registers.js";
import { PSP } from "../../../calls/structures/psp.js";
import { DOS } from "../../../calls/table/index.js";
import type { DetailedCall } from "../../../contract/experiment.js";
import type { GuestMemory } from "../../../machine/memory.js";
import { linear } from "../../../machine/registers.js";
import { describeError } from "../../../report/call-text.js";
import { quote, untilZero } from "../../../report/quoted.js";
import type { RunProgress } from "../../progress.js";
import type { Tracer } from "../tracer.js";
import type { FollowUp, FollowUps } from "./follow-ups.js";

const SET_VECTOR = 0x25;
const PATH_BYTES = 68;

/** After each call that has succeeded, asks DOS for what the call may have changed. */
export function auditCalls(tracer: Tracer, { machine: { memory } }: RunProgress, followUps: FollowUps): void {
  tracer.listeners.push({
    onReturn(call: DetailedCall) {
      const { number = 0, spec } = functionOf(call);
      if (call.interrupt !== DOS || hasFailed(spec, call.after ?? {})) return;
      const { ax = 0, ds = 0, dx = 0 } = call.before;
      if (number === SET_VECTOR)
        call.audit = { vector: memory.pointer(4 * (ax & 0xff)) === linear(ds, dx) ? "as given" : "not as given" };
      const audits = (AUDITS[number] ?? []).filter(({ shows }) => shows !== "path" || call.psp !== undefined);
      followUps.make(
        call,
        audits.map((audit) => followUpOf(memory, call, audit)),
      );
    },
  });
}

/** A path is put in the place of the command tail, which is then put back. */
function followUpOf(memory: GuestMemory, call: DetailedCall, { name, ask, shows }: Audit): FollowUp {
  const { before, after = {}, psp = 0 } = call;
  const registers = { ...ask(before, after), ...(shows === "path" && { ds: psp, si: PSP.tail }) };
  const buffer = linear(psp, PSP.tail);
  let tail: Buffer | undefined;
  return {
    registers,
    prepare: () => void (shows === "path" && (tail = memory.read(buffer, PATH_BYTES))),
    onAnswer(answer) {
      const path = tail && quote(untilZero(memory.read(buffer, PATH_BYTES)));
      if (tail) memory.write(buffer, tail);
      const { spec } = functionOf({ interrupt: DOS, before: registers, buffersBefore: {} });
      const value = (): string => {
        if (shows === "path") return path ?? "";
        if (typeof shows === "function") return shows(answer, before) ? "as given" : "not as given";
        return `${shows.map((register) => showRegister(answer, register)).join("")}h`;
      };
      (call.audit ??= {})[name] = hasFailed(spec, answer) ? describeError(answer.ax ?? 0) : value();
    },
  };
}
