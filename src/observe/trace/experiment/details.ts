import { DATA_SUMS, checksum, functionOf } from "../../../calls/record.js";
import { registerOf } from "../../../calls/registers.js";
import { ABSOLUTE, transferOf } from "../../../calls/sectors.js";
import { EXTENDED_FCB, FCB, fcbStart } from "../../../calls/structures/fcb.js";
import { DOS } from "../../../calls/table/index.js";
import type { DetailedCall } from "../../../contract/experiment.js";
import { linear } from "../../../machine/registers.js";
import type { RunProgress } from "../../progress.js";
import { bytesRead } from "../buffers.js";
import type { Tracer } from "../tracer.js";
import { EXEC, fieldsAfter, fieldsAtStart, type PlacedField } from "./tables.js";

/** The reads of one run get their `data` until they have so much together. */
const MAX_DATA_BYTES = 8 * 1024 * 1024;
const SEGMENT_BYTES = 0x10000;
const WRITE = { handle: 0x40, record: 0x15, random: 0x22, block: 0x28 };

/** Makes each record a `DetailedCall`. */
export function recordDetails(tracer: Tracer, progress: RunProgress, readsMemory: boolean): void {
  const { machine } = progress;
  const { memory } = machine;
  const transferArea = ({ before }: DetailedCall): number | undefined => tracer.transferArea.of(before.cs ?? 0);
  let psp: number | undefined;
  let exec: DetailedCall | undefined;
  let room = MAX_DATA_BYTES;

  function sectorsOf(call: DetailedCall): Buffer {
    const { address, bytes } = transferOf(call);
    return memory.read(address, bytes);
  }

  function dataOf(call: DetailedCall): Buffer | undefined {
    if (call.interrupt === ABSOLUTE.read) return registerOf(call.after!, "CF") ? undefined : sectorsOf(call);
    if (!call.buffersAfter[DATA_SUMS]) return undefined;
    const address = call.fcb ? transferArea(call) : linear(call.before.ds ?? 0, call.before.dx ?? 0);
    return memory.read(address ?? 0, bytesRead(call.fcb ? "DTA" : "DS:DX", call));
  }

  function onEnter(call: DetailedCall): void {
    const { ax, cx = 0, dx = 0, ds = 0 } = call.before;
    call.psp = psp;
    if (call.interrupt === ABSOLUTE.write) call.written = checksum(sectorsOf(call));
    if (call.interrupt !== DOS) return;
    if (ax === EXEC) exec = call;
    const { number, spec } = functionOf(call);
    if (number === WRITE.handle) call.written = checksum(memory.read(linear(ds, dx), cx));
    if (!spec.args?.["DS:DX"]?.endsWith("fcb")) return;
    const fcb = memory.read(linear(ds, dx), EXTENDED_FCB.bytes + FCB.bytes);
    call.fcb = fcb.toString("hex");
    const records = number === WRITE.block ? cx : Number(number === WRITE.record || number === WRITE.random);
    const bytes = Math.min(records * fcb.readUInt16LE(fcbStart(fcb[0]) + FCB.recordSize), SEGMENT_BYTES);
    if (bytes > 0) call.written = checksum(memory.read(transferArea(call) ?? 0, bytes));
  }

  function onReturn(call: DetailedCall): void {
    if (call.before.ax === EXEC) psp = call.psp;
    if (!readsMemory || call.isShells) return;
    const fields = fieldsAfter(machine, call);
    if (fields.length > 0) call.tables = valuesOf(fields);
    const data = room > 0 ? dataOf(call) : undefined;
    if (!data) return;
    call.data = data.toString("hex");
    room -= data.length;
  }

  tracer.listeners.push({ onEnter, onReturn });
  progress.listeners.push({
    onProgramEntry(_, segment) {
      psp = segment;
      if (exec && readsMemory) exec.tables = valuesOf(fieldsAtStart(machine, segment));
      exec = undefined;
    },
  });
}

function valuesOf(fields: PlacedField[]): Record<string, string> {
  return Object.fromEntries(fields.map(({ name, value }) => [name, value]));
}
