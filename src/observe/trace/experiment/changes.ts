import { identityOf } from "../../../calls/identity.js";
import { bytesOf, functionOf } from "../../../calls/record.js";
import { FLAG } from "../../../calls/registers.js";
import { SECTORS, transferOf } from "../../../calls/sectors.js";
import { DOS } from "../../../calls/table/index.js";
import type { Place } from "../../../calls/table/types.js";
import type { CallChange, DetailedCall } from "../../../contract/experiment.js";
import type { RunProgress } from "../../progress.js";
import { addressOfResult } from "../buffers.js";
import type { Tracer } from "../tracer.js";
import type { FollowUps } from "./follow-ups.js";
import { HandleNumbers } from "./handles.js";
import { EXEC, fieldsAfter, fieldsAtStart, type PlacedField } from "./tables.js";

/** It does nothing in INT 21h, and names no drive in INT 25h and 26h. */
const NULL_FUNCTION = 0x18ff;
const EXIT = 0x4c00;
const SET_BY_DOS = FLAG.carry | FLAG.zero | FLAG.direction | FLAG.interrupt;

/** Makes each change as its call comes. */
export function changeCalls(tracer: Tracer, progress: RunProgress, followUps: FollowUps, changes: CallChange[]): void {
  const { registers, memory } = progress.machine;
  const wanted = new Map<string, CallChange[]>();
  for (const change of changes) {
    const key = `${change.nth} ${change.identity}`;
    wanted.set(key, [...(wanted.get(key) ?? []), change]);
  }
  const counts = new Map<string, number>();
  const open = new WeakMap<DetailedCall, CallChange[]>();
  const handles = new HandleNumbers();
  let ofChild: CallChange[] = [];
  let isOver = false;

  function onEnter(call: DetailedCall): void {
    if (isOver && !call.isShells && call.interrupt === DOS) return registers.set({ ax: EXIT });
    const identity = identityOf(call);
    const nth = counts.get(identity) ?? 0;
    counts.set(identity, nth + 1);
    const own = wanted.get(`${nth} ${identity}`) ?? [];
    if (call.before.ax === EXEC) {
      ofChild = [...own];
      handles.startChild(call);
    }
    const all: CallChange[] = [{ identity, nth, args: handles.argumentsFor(call) }, ...own];
    open.set(call, all);
    for (const { args, isSkipped } of all) registers.set(isSkipped ? { ax: NULL_FUNCTION } : (args ?? {}));
  }

  function onReturn(call: DetailedCall): void {
    const own = open.get(call) ?? [];
    handles.endChild(call);
    if (!own.some(({ isSkipped }) => isSkipped))
      registers.set(handles.resultFor(call, own.find(({ handle }) => handle !== undefined)?.handle));
    for (const change of own) finish(call, change);
  }

  function finish(call: DetailedCall, change: CallChange): void {
    const kept = [...Object.keys(change.args ?? {}), ...(change.keeps ?? [])].map((name) => [name, call.before[name]]);
    const { flags, ...others } = { ...Object.fromEntries(kept), ...change.registers } as Record<string, number>;
    registers.set(others);
    if (flags !== undefined) registers.flags = (registers.flags & ~SET_BY_DOS) | (flags & SET_BY_DOS);
    const transferArea = tracer.transferArea.of(call.before.cs ?? 0);
    for (const { place, offset, bytes } of change.patches ?? []) {
      const address =
        place === SECTORS
          ? transferOf(call).address
          : addressOfResult(functionOf(call).spec, call, place as Place, transferArea);
      if (address !== undefined) memory.write(address + offset, bytesOf(bytes));
    }
    if (change.tables) writeFields(fieldsAfter(progress.machine, call), change);
    if (change.followUp) followUps.make(call, [{ registers: change.followUp }]);
    isOver ||= change.isLast ?? false;
  }

  tracer.listeners.push({ onEnter, onReturn });
  progress.listeners.push({
    onProgramEntry(_, psp) {
      for (const change of ofChild.splice(0).filter(({ tables }) => tables))
        writeFields(fieldsAtStart(progress.machine, psp), change);
    },
  });
}

function writeFields(fields: PlacedField[], { tables = {} }: CallChange): void {
  for (const { name, write } of fields) if (name in tables) write(bytesOf(tables[name]));
}
