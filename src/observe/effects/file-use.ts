import { FCB, fcbStart } from "../../calls/structures/fcb.js";
import { baseName, type Range } from "../../contract/effects.js";
import type { Outcome } from "../../contract/transcript.js";
import { NAME_BYTES } from "../../disk/fat/slot.js";
import type { Machine } from "../../machine/machine.js";
import { FLAG, linear } from "../../machine/registers.js";
import { DOS, pathOf, type Call } from "../../session/call-stack.js";
import { HANDLE } from "../../session/handles.js";
import type { Process } from "../../session/processes.js";
import { Leftovers } from "./leftovers.js";
import { nameOf } from "./tree.js";
import { UsedFile } from "./used-file.js";

interface OpenFile {
  file: UsedFile;
  position: number;
}

// prettier-ignore
const SERVICE = {
  fcbClose: 0x10, fcbWrite: 0x15, fcbCreate: 0x16, setTransferArea: 0x1a, fcbWriteRandom: 0x22, fcbWriteBlock: 0x28,
  create: 0x3c, open: 0x3d, close: 0x3e, read: 0x3f, write: 0x40, seek: 0x42, duplicate: 0x45, redirect: 0x46,
  makeFolder: 0x39, removeFolder: 0x3a, delete: 0x41, rename: 0x56, createTemporary: 0x5a, createNew: 0x5b, extendedOpen: 0x6c,
};
const OPENS = [SERVICE.create, SERVICE.open, SERVICE.createTemporary, SERVICE.createNew, SERVICE.extendedOpen];
const PATH_CHANGES = [
  SERVICE.makeFolder,
  SERVICE.removeFolder,
  SERVICE.create,
  SERVICE.delete,
  SERVICE.rename,
  SERVICE.createNew,
];
const FCB_WRITES = [SERVICE.fcbWrite, SERVICE.fcbWriteRandom, SERVICE.fcbWriteBlock];
const FCB_CALLS = [...FCB_WRITES, SERVICE.fcbClose, SERVICE.fcbCreate];
const HANDLE_CALLS = [SERVICE.close, SERVICE.read, SERVICE.write, SERVICE.seek, SERVICE.duplicate, SERVICE.redirect];
const SET_TIME = 0x5701;
/** In CX after AH=6Ch. */
const WAS_OPENED = 1;
const BLOCK_RECORDS = 128;
/** From this size on, the number of a random record has three bytes. */
const LARGE_RECORD = 64;
const MAX_OPENED_PATHS = 64;

/**
 * Follows the calls that open and write files, for what a disk cannot tell: which files are still open, which names DOS
 * chose, and which bytes no write has defined. It asks nothing of the kernel, and tells files apart by name alone.
 */
export class FileUse {
  /** The first files that were opened and had not been written, as if from the root. */
  readonly openedPaths = new Set<string>();
  /** Whether a file was written that had been opened before the steps, as a shell's swap file is. */
  hasWrittenOldHandle = false;
  readonly leftovers: Leftovers;

  readonly #machine: Machine;
  readonly #files = new Map<string, UsedFile>();
  readonly #temporary = new Set<string>();
  /** The handles of the running process, and those of its parents. */
  #handles = new Map<number, OpenFile>();
  readonly #parents: Map<number, OpenFile>[] = [];
  /** Files that no exit closes: those of FCBs and of resident programs. */
  readonly #held = new Set<UsedFile>();
  /** The shell closes a pipe's files long before it deletes them. */
  readonly #madeByShell = new Set<UsedFile>();
  /** The paths that the current step has changed, and when it last did so. */
  #step = { began: 0, changedAt: 0, changed: new Set<string>() };
  /** As the running program has set it, if it has. */
  #transferArea: { ds: number; dx: number } | undefined;

  constructor(machine: Machine) {
    this.#machine = machine;
    this.leftovers = new Leftovers(machine.memory);
  }

  /** The files that are not final. The end of a run that completed has closed most. */
  openNames(outcome: Outcome): string[] {
    const byHandle = [...this.#parents, this.#handles].flatMap((table) => [...table.values()].map(({ file }) => file));
    const files = outcome === "completed" ? [...this.#held] : [...this.#held, ...byHandle, ...this.#madeByShell];
    const { began, changedAt, changed } = this.#step;
    // How far a step gets that is still at work on files when its time is up depends on the speed of its DOS.
    const isBusy = outcome === "timeout" && changedAt - began > this.#machine.clock.now - changedAt;
    const names = files.filter(({ isWritten, stamp }) => isWritten || stamp !== undefined).map(({ name }) => name);
    return [...new Set([...names, ...(isBusy ? [...changed].map(storedName) : [])])].sort();
  }

  /** By name, the date and time that calls have given to files. */
  stamps(): Map<string, number> {
    return new Map([...this.#files].flatMap(([name, { stamp }]) => (stamp === undefined ? [] : [[name, stamp]])));
  }

  has(name: string): boolean {
    return this.#files.has(name);
  }

  isTemporary(name: string): boolean {
    return this.#temporary.has(name);
  }

  /** The parts of a file that hold whatever the disk, DOS's buffers or memory held. */
  unspecified(name: string, sizeBefore: number): Range[] {
    return this.#files.get(name)?.unspecified(sizeBefore) ?? [];
  }

  /** The name of the file that a call reaches by a handle or an FCB. */
  nameOf(call: Call): string | undefined {
    if (HANDLE_CALLS.includes(call.service)) return this.#handles.get(call.registers.bx)?.file.name;
    return FCB_CALLS.includes(call.service) ? nameOf(this.#fcbOf(call).subarray(FCB.name)) : undefined;
  }

  onStep(): void {
    this.#madeByShell.clear();
    this.#step = { began: this.#machine.clock.now, changedAt: 0, changed: new Set() };
  }

  onCall(call: Call): void {
    if (call.vector !== DOS) return;
    const isWrite = call.service === SERVICE.write || FCB_WRITES.includes(call.service);
    const name = PATH_CHANGES.includes(call.service) ? pathOf(this.#machine, call) : isWrite && this.nameOf(call);
    if (!name) return;
    this.#step.changed.add(name);
    this.#step.changedAt = this.#machine.clock.now;
  }

  onProgramStart(): void {
    this.#parents.push(this.#handles);
    this.#handles = new Map(this.#handles);
    this.#transferArea = undefined;
  }

  onResidentExit(): void {
    const inherited = new Set(this.#parents.at(-1)?.values());
    for (const open of this.#handles.values()) if (!inherited.has(open)) this.#held.add(open.file);
  }

  onProgramEnd(): void {
    this.#handles = this.#parents.pop() ?? this.#handles;
  }

  /** Runs when a call has come back. `program` is the line's, unless the shell made the call. */
  onReturn(call: Call, program: Process | undefined): void {
    const { vector, service } = call;
    if (vector !== DOS) return;
    if (service === SERVICE.setTransferArea) this.#transferArea = call.registers;
    if (FCB_CALLS.includes(service)) return this.#onFcbCall(call, program);
    if (this.#machine.registers.flags & FLAG.carry) return;
    if (OPENS.includes(service)) this.#onOpen(call, !program);
    else if (HANDLE_CALLS.includes(service)) this.#onHandleCall(call, program);
    else if (service === SERVICE.rename) this.#onRename(call);
    else if (call.registers.ax === SET_TIME) this.#onSetTime(call);
  }

  #onSetTime({ registers: { bx, cx, dx } }: Call): void {
    const open = this.#handles.get(bx);
    if (open) open.file.stamp = dx * 0x10000 + cx;
  }

  #onOpen(call: Call, isShells: boolean): void {
    const { service, registers } = call;
    const { ax, cx } = this.#machine.registers.all();
    const isExtended = service === SERVICE.extendedOpen;
    const path = pathOf(this.#machine, call, isExtended ? registers.si : registers.dx);
    const isNew = isExtended ? cx !== WAS_OPENED : service !== SERVICE.open;
    const name = storedName(path);
    const isKnown = this.#files.get(name)?.isWritten;
    const file = this.#use(name, isNew);
    this.#handles.set(ax, { file, position: 0 });
    if (service === SERVICE.createTemporary) this.#temporary.add(file.name);
    if (isNew && isShells) this.#madeByShell.add(file);
    if (isNew || isKnown || this.openedPaths.size >= MAX_OPENED_PATHS) return;
    this.openedPaths.add(upperCase(path.replaceAll("/", "\\").replace(/^(.:)?\\?/, "")));
  }

  #onHandleCall({ service, registers }: Call, program: Process | undefined): void {
    const { bx, cx } = registers;
    const { ax, dx } = this.#machine.registers.all();
    const open = this.#handles.get(bx);
    if (service === SERVICE.close) this.#handles.delete(bx);
    else if (service === SERVICE.duplicate || service === SERVICE.redirect) {
      const copy = service === SERVICE.duplicate ? ax : cx;
      if (open) this.#handles.set(copy, open);
      else this.#handles.delete(copy);
    } else if (!open)
      this.hasWrittenOldHandle ||= service === SERVICE.write && bx !== HANDLE.output && bx !== HANDLE.error;
    else if (service === SERVICE.seek) open.position = dx * 0x10000 + ax;
    else if (service === SERVICE.read) open.position += ax;
    else {
      const leftovers = program ? this.leftovers.in(program, registers.ds, registers.dx, ax) : [];
      open.file.write({ start: open.position, end: open.position + ax }, cx === 0, leftovers);
      open.position += ax;
    }
  }

  #onRename(call: Call): void {
    const { es: ds, di: dx } = call.registers;
    const [from, to] = [call, { ...call, registers: { ...call.registers, ds, dx } }].map((each) =>
      storedName(pathOf(this.#machine, each)),
    ) as [string, string];
    const file = this.#files.get(from);
    if (!file) return;
    this.#files.delete(from);
    this.#files.set(to, Object.assign(file, { name: to }));
  }

  #onFcbCall(call: Call, program: Process | undefined): void {
    const { service, registers } = call;
    const { ax, cx } = this.#machine.registers.all();
    if ((ax & 0xff) !== 0) return;
    const fcb = this.#fcbOf(call);
    const file = this.#use(
      upperCase(nameOf(fcb.subarray(FCB.name, FCB.name + NAME_BYTES))),
      service === SERVICE.fcbCreate,
    );
    if (service === SERVICE.fcbClose) this.#held.delete(file);
    if (!FCB_WRITES.includes(service)) return;
    this.#held.add(file);
    // Only AH=22h leaves the FCB at the record that it wrote. The others have moved on.
    const size = fcb.readUInt16LE(FCB.recordSize);
    const random = fcb.readUIntLE(FCB.random, size < LARGE_RECORD ? 4 : 3);
    const current = fcb.readUInt16LE(FCB.block) * BLOCK_RECORDS + fcb.readUInt8(FCB.record);
    const next = service === SERVICE.fcbWrite ? current : random + Number(service === SERVICE.fcbWriteRandom);
    const count = service === SERVICE.fcbWriteBlock ? cx : 1;
    const setsSize = service === SERVICE.fcbWriteBlock && registers.cx === 0;
    const dta = program && this.#transferArea;
    const leftovers = dta ? this.leftovers.in(program, dta.ds, dta.dx, count * size) : [];
    file.write({ start: (next - count) * size, end: next * size }, setsSize, leftovers);
  }

  #fcbOf({ registers: { ds, dx } }: Call): Buffer {
    const { memory } = this.#machine;
    return memory.read(linear(ds, dx) + fcbStart(memory.byte(linear(ds, dx))), FCB.bytes);
  }

  #use(name: string, isNew: boolean): UsedFile {
    const file = this.#files.get(name) ?? new UsedFile(name);
    this.#files.set(name, file);
    if (isNew) file.empty();
    return file;
  }
}

/** DOS cuts a name to 8.3. */
function storedName(path: string): string {
  const [stem = "", extension = ""] = upperCase(baseName(path)).split(".");
  return [stem.slice(0, 8).trimEnd(), extension.slice(0, 3).trimEnd()].filter(Boolean).join(".");
}

function upperCase(text: string): string {
  return text.replace(/[a-z]+/g, (letters) => letters.toUpperCase());
}
