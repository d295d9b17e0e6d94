import { deflateRawSync } from "node:zlib";
import type { BlockDevice, DosFile } from "../contract/block.js";
import { MARK_ENTRY, type CodeFile, type MarkOptions, type Marks } from "../contract/marks.js";
import { unlessDamaged, volumeOf } from "../disk/mount.js";
import type { Machine } from "../machine/machine.js";
import { linear } from "../machine/registers.js";
import { isInRom } from "../observe/address.js";
import { BOOT_STEP, RunProgress } from "../observe/progress.js";
import type { Instrument } from "../session/events.js";
import { asBuffer } from "../support/text.js";
import type { Attempt } from "./replay.js";
import { FileReads } from "./snapshots/file-reads.js";

/** Code deflates to about two thirds. A packed file has a block that hardly deflates at all. */
const PACKED = { blockBytes: 2048, deflatesTo: 0.97, growsBy: 3 };
const SAMPLE_BYTES = 8;
const SAMPLES = 16;
const CONVENTIONAL_BYTES = 0xa0000;
const PSP_BYTES = 0x100;

/** The boot disk as the user gave it, without what the oracle writes there. */
export interface GivenDisk {
  image: BlockDevice;
  bootFiles: DosFile[];
}

/** Marks the first run of a request, which gives its answer, and none of the replays. */
export class MarkedRun {
  readonly #machine: Machine;
  readonly #run: (instruments: Instrument[]) => Attempt;
  readonly #mark: (others: Instrument[]) => { result: Attempt; marks: Marks; hasGaps: boolean };
  #first: { result: Attempt; marks: Marks; hasGaps: boolean } | undefined;

  constructor(machine: Machine, disk: GivenDisk, options: MarkOptions, run: (instruments: Instrument[]) => Attempt) {
    this.#machine = machine;
    this.#run = run;
    this.#mark = (others) => runMarked(machine, disk, options, (instrument) => run([...others, instrument]));
  }

  readonly launch = (instruments: Instrument[]): Attempt =>
    this.#first ? this.#run(instruments) : (this.#first = this.#mark(instruments)).result;

  /** Compiled code marks nothing, and without it the clock would differ. So a run that had some is done again without. */
  finish(guard: () => void): Marks {
    if (this.#first && !this.#first.hasGaps) return this.#first.marks;
    this.#machine.processor.guard = guard;
    this.#machine.processor.marks.forbidsCompiler = true;
    return this.#mark([]).marks;
  }
}

/** Does a run with the emulator's marks on, except while the guest works for the oracle. */
function runMarked<Result>(
  machine: Machine,
  disk: GivenDisk,
  { from, withFiles, withOracleWork = false }: MarkOptions,
  run: (instrument: Instrument) => Result,
): { result: Result; marks: Marks; hasGaps: boolean } {
  const { marks } = machine.processor;
  const progress = new RunProgress(machine, from);
  let hasEnded = false;
  const follow = (): void => void (marks.isOn = (withOracleWork || progress.isRunning) && !hasEnded);
  progress.listeners.push({ onChange: follow, onEnd: () => ((hasEnded = true), follow()) });
  const files = withFiles ? watchFiles(progress, disk) : undefined;
  try {
    const result = run(progress);
    const { hasGaps } = marks;
    return { result, hasGaps, marks: { log: marks.take(), files: files?.() } };
  } finally {
    marks.take();
    progress.release();
  }
}

/** Gives the function that lists the files. A packed one is taken from memory, when it jumps to what it has unpacked. */
function watchFiles(progress: RunProgress, { image, bootFiles }: GivenDisk): () => CodeFile[] {
  const { machine } = progress;
  const { tracepoints, marks } = machine.processor;
  const volume = volumeOf(image);
  const reads = new FileReads();
  const files = new Map<string, CodeFile>();
  const packed = new Set<CodeFile>();
  const add = (path: string, bytes: Uint8Array | undefined): void => {
    if (!bytes) return;
    const file = { path, bytes: new Uint8Array(bytes), isUnpacked: false };
    files.set(path, file);
    if (isPacked(bytes)) packed.add(file);
  };
  for (const { path, bytes } of bootFiles) add(path, bytes);

  let hasBegun = false;
  progress.onRelease.push(
    machine.drives.watch((transfer) => {
      if (progress.step !== BOOT_STEP || transfer.drive !== machine.drives.description.bootDrive) return;
      if (!hasBegun) reads.begin(machine.disk, []);
      hasBegun = true;
      reads.onTransfer(transfer, (path) => {
        const bytes = files.has(path) ? undefined : unlessDamaged(() => volume?.readFile(path));
        add(path, bytes);
        // Files that were packed alike end in the same code, so the one that was read last is tried first.
        const file = files.get(path);
        if (file && packed.delete(file)) packed.add(file);
      });
    }),
  );
  tracepoints.setEverywhere(files, true);
  let examined = 0;
  tracepoints.listeners.push((address) => {
    // The jump out of an unpacker runs once, so it is new.
    if (packed.size === 0 || marks.count === examined || isInRom(address)) return;
    examined = marks.count;
    // A far jump's own operand may have been relocated, so it is known by the bytes before it.
    const left = marks.latestCode.subarray(MARK_ENTRY.CODE_BEFORE - SAMPLE_BYTES, MARK_ENTRY.CODE_BEFORE + 1);
    const file = [...packed].findLast(({ bytes }) => asBuffer(bytes).includes(left));
    if (!file) return;
    if (!isNewCode(machine.memory.read(address, SAMPLES * SAMPLE_BYTES), [...files.values()])) return;
    const { cs, es } = machine.registers.all();
    const start = asBuffer(file.bytes).toString("latin1", 0, 2) === "MZ" ? linear(es, PSP_BYTES) : linear(cs, 0);
    const end = Math.min(start + PACKED.growsBy * file.bytes.length, CONVENTIONAL_BYTES);
    if (address < start || address >= end) return;
    Object.assign(file, { bytes: new Uint8Array(machine.memory.read(start, end - start)), isUnpacked: true });
    packed.delete(file);
  });
  return () => [...files.values()];
}

function isPacked(bytes: Uint8Array): boolean {
  const { blockBytes, deflatesTo } = PACKED;
  for (let at = 0; at + blockBytes <= bytes.length; at += blockBytes) {
    if (deflateRawSync(bytes.subarray(at, at + blockBytes)).length > deflatesTo * blockBytes) return true;
  }
  return false;
}

/** Whether these bytes are code that none of the files has. A few bytes before zeros are the end of an unpacker. */
function isNewCode(code: Buffer, files: CodeFile[]): boolean {
  const samples = Array.from({ length: SAMPLES }, (_, at) => code.subarray(at * SAMPLE_BYTES, (at + 1) * SAMPLE_BYTES));
  const telling = samples.filter((sample) => sample.some(Boolean));
  const hasMost = ({ bytes }: CodeFile): boolean =>
    2 * telling.filter((sample) => asBuffer(bytes).includes(sample)).length >= telling.length;
  return 4 * telling.length >= SAMPLES && !files.some(hasMost);
}
