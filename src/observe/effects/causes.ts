import { functionOf } from "../../calls/record.js";
import { damageKey, fileKey, type EffectCause, type EffectCall } from "../../contract/effects.js";
import type { Machine } from "../../machine/machine.js";
import { DOS, FRAME_BYTES, type Call } from "../../session/call-stack.js";
import { readArguments, readResults } from "../trace/buffers.js";
import { auditDisks } from "./disk-audit.js";
import type { DiskStates } from "./disks.js";

/** The functions that change a file or a folder. AH=40h does if its handle is a file's. */
const WRITING = [0x13, 0x15, 0x16, 0x17, 0x22, 0x28, 0x39, 0x3a, 0x3c, 0x41, 0x43, 0x56, 0x5a, 0x5b, 0x6c];
const WRITE = 0x40;
/** Each audit compares all that the run has written. After so much, no more causes are named. */
const MAX_AUDITED_BYTES = 512 * 1024 * 1024;

/** Finds the call after which each change and each damage was there, and stayed. */
export class Causes {
  /** Of the memory chain, while it is broken. */
  ofMemory: EffectCause | undefined;

  readonly #machine: Machine;
  readonly #records = new WeakMap<Call, EffectCall>();
  /** The call that DOS has been at work on since the last look. */
  #current: EffectCall | undefined;
  #last: EffectCall | undefined;
  #lastWrite: EffectCall | undefined;
  #onDisks = new Map<string, { state: string; cause: EffectCause }>();
  #auditedBytes = 0;

  constructor(machine: Machine) {
    this.#machine = machine;
  }

  /** The cause of what has happened since the last call began or ended. */
  get now(): EffectCause {
    return this.#current ? { call: this.#current } : { after: this.#last };
  }

  /** Takes a key of `damageKey` or of `fileKey`. */
  onDisk(key: string): EffectCause | undefined {
    return this.#onDisks.get(key)?.cause;
  }

  onCall(call: Call, facts: Pick<EffectCall, "step" | "isShells" | "file">): void {
    const { registers, memory } = this.#machine;
    const [sp, flags] = [(call.registers.sp + FRAME_BYTES) & 0xffff, memory.word(call.stack + FRAME_BYTES - 2)];
    const before = { ...registers.full(), ...call.caller, ax: call.registers.ax, sp, flags };
    const record: EffectCall = { ...facts, interrupt: call.vector, before, buffersBefore: {}, buffersAfter: {} };
    readArguments(memory, functionOf(record).spec, record);
    this.#records.set(call, record);
    this.#current = this.#last = record;
    const isWrite = WRITING.includes(call.service) || (call.service === WRITE && facts.file !== undefined);
    if (call.vector === DOS && isWrite) this.#lastWrite = record;
  }

  /** Runs `look` as the call returns. */
  onReturn(call: Call, look: () => void): void {
    const { registers, memory } = this.#machine;
    const record = (this.#current = this.#records.get(call));
    if (record) {
      record.after = registers.full();
      readResults(memory, functionOf(record).spec, record);
    }
    look();
    this.onIdle();
  }

  onIdle(): void {
    this.#current = undefined;
  }

  noteMemory(isBroken: boolean): void {
    this.ofMemory = isBroken ? (this.ofMemory ?? this.now) : undefined;
  }

  /** To be called whenever a disk has been written since the last time. */
  noteDisks(disks: DiskStates[]): void {
    const earlier = this.#onDisks;
    this.#onDisks = new Map();
    for (const { bytes } of disks.flatMap(({ written }) => written)) this.#auditedBytes += bytes;
    if (this.#auditedBytes > MAX_AUDITED_BYTES) return;
    const [call, after] = [this.#current, this.#lastWrite ?? (this.#current ? undefined : this.#last)];
    const cause = { ...(call && { call }), ...(after && after !== call && { after }) };
    const note = (key: string, state: string): void => {
      const known = earlier.get(key);
      this.#onDisks.set(key, known?.state === state ? known : { state, cause });
    };
    const { touched, damage } = auditDisks(disks);
    for (const each of damage) note(damageKey(each), "");
    for (const { disk, before, after } of touched) {
      note(fileKey({ disk, path: (after ?? before)!.path }), `${after?.attributes} ${after?.size}`);
    }
  }
}
