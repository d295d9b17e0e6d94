import { win32 } from "node:path";
import type { BlockDevice, DosFile } from "../../contract/block.js";
import type { BootFileUse, Transcript } from "../../contract/transcript.js";
import type { DriveName } from "../../machine/description.js";
import type { Machine } from "../../machine/machine.js";
import { linear } from "../../machine/registers.js";
import type { Call } from "../../session/call-stack.js";
import type { Instrument } from "../../session/events.js";
import { decodeCp437 } from "../../support/text.js";
import { entryPointsOf, hasCodeHeader, isEntryPoint, type EntryPoint } from "./entry-points.js";
import { FileReads, type FileReadsState } from "./file-reads.js";

type Reader = "boot" | "program" | "shell";
/** `loaded` is any transfer since which the file has not run. The last kind says who asked for the file. */
type Event = "loaded" | "ran" | "opened" | `read-by-${Reader}`;

export interface BootFileWatchState {
  reads: FileReadsState;
  events: Record<Event, Set<string>>;
}

const PROGRAM_NAME = /\.(COM|EXE)$/;
const BINARY_NAME = /\.(COM|EXE|SYS|BIN)$/;
/** No text has a byte below this one. */
const BELL = 7;
/** The DOS functions that open a file, with the register that has the offset of its path. */
const OPENS: Record<number, "dx" | "si"> = { 0x3d: "dx", 0x6c: "si" };
const PATH_BYTES = 128;

/** Sees what the guest does with a request's boot files: who reads each, and whether control reaches its entry point. */
export class BootFileWatch {
  /** Sees what is opened, and tells the shell's own reads, as for TYPE and COPY, from those of a program. */
  readonly instrument: Instrument = {
    from: "program",
    attach: () => ({
      onCall: (call) => this.#onCall(call),
      onStep: () => this.#programs.clear(),
      onProgramStart: (process) => void this.#programs.add(process),
      onProgramEnd: (process) => void this.#programs.delete(process),
    }),
    report: () => ({}),
  };
  readonly #machine: Machine;
  readonly #files: Map<string, DosFile>;
  readonly #reads = new FileReads();
  readonly #programs = new Set<object>();
  #events = noEvents();
  /** Those of the files that are loaded. */
  #entryPoints: { path: string; entry: EntryPoint }[] = [];

  constructor(machine: Machine, files: DosFile[]) {
    this.#machine = machine;
    this.#files = new Map(files.map((file) => [file.path, file]));
  }

  /** Watches until the function that this gives is called. */
  start(bootDrive: DriveName): () => void {
    const { drives, processor } = this.#machine;
    const { tracepoints } = processor;
    const onArrival = (address: number): void => this.#onArrival(address);
    const unwatch = drives.watch((transfer) => {
      if (transfer.drive !== bootDrive || this.#machine.trials > 0) return;
      this.#reads.onTransfer(transfer, (...read) => this.#onRead(...read));
    });
    tracepoints.listeners.push(onArrival);
    return () => {
      unwatch();
      tracepoints.listeners.splice(tracepoints.listeners.indexOf(onArrival), 1);
      tracepoints.setEverywhere(this, false);
    };
  }

  /** Before the boot. `replaced` are the names that the oracle has taken. */
  begin(disk: BlockDevice, replaced: string[]): void {
    this.#reads.begin(disk, replaced);
    this.#events = noEvents();
    this.#listen();
  }

  /** What the boot has read and not started is waited for no longer, which keeps the run itself at full speed. */
  endBoot(): void {
    if (!this.#reads.isBooting) return;
    this.#reads.endBoot();
    this.#events.loaded.clear();
    this.#listen();
  }

  save(): BootFileWatchState {
    return { reads: this.#reads.save(), events: structuredClone(this.#events) };
  }

  restore({ reads, events }: BootFileWatchState): void {
    this.#reads.restore(reads);
    this.#events = structuredClone(events);
    this.#listen();
  }

  report(): Pick<Transcript, "filesRead" | "filesReadByBoot" | "bootFileUse"> {
    return {
      filesRead: this.#reads.paths,
      filesReadByBoot: this.#reads.pathsOfBoot,
      bootFileUse: Object.fromEntries([...this.#files].map(([path, file]) => [path, this.#useOf(file)])),
    };
  }

  #useOf(file: DosFile): BootFileUse {
    const has = (event: Event): boolean => this.#events[event].has(file.path);
    if (has("ran")) return "ran";
    const hasRunCode = this.#events.ran.size > 0;
    // The boot may have opened an empty file unseen, and it holds nothing to test.
    if (file.bytes.length === 0 && !isBinary(file) && hasRunCode) return "read";
    if (!has("read-by-boot") && !has("read-by-program") && !has("read-by-shell")) return "unread";
    if (!isBinary(file)) return "read";
    if (hasCodeHeader(file)) return "not-run";
    // This may be a later part of a kernel, such as IBMDOS.COM, which only its own loader knows how to start.
    if (has("read-by-boot")) return "read";
    const isData = has("read-by-program") && !PROGRAM_NAME.test(file.path) && hasRunCode;
    return isData ? "read" : "not-run";
  }

  #onRead(path: string, isReadAhead: boolean): void {
    const file = this.#files.get(path);
    const events = this.#events;
    if (!file || events.ran.has(path)) return;
    if (!isReadAhead || events.opened.has(path)) this.#noteRead(path);
    if (events.loaded.has(path) || !isBinary(file)) return;
    events.loaded.add(path);
    this.#listen();
  }

  /** A file that is empty, or that lies in a cache, is read with no transfer of its own. */
  #onCall({ service, registers }: Call): void {
    const pointer = OPENS[service];
    if (!pointer) return;
    const [given = ""] = decodeCp437(
      this.#machine.memory.read(linear(registers.ds, registers[pointer]), PATH_BYTES),
    ).split("\0");
    const name = win32.basename(given).toUpperCase();
    for (const [path, { bytes }] of this.#files) {
      if (win32.basename(path) !== name) continue;
      this.#events.opened.add(path);
      if (bytes.length === 0 || this.#reads.paths.includes(path)) this.#noteRead(path);
    }
  }

  #noteRead(path: string): void {
    const reader = this.#reads.isBooting ? "boot" : this.#programs.size > 0 ? "program" : "shell";
    this.#events[`read-by-${reader}`].add(path);
  }

  #onArrival(address: number): void {
    const { memory, trials } = this.#machine;
    if (trials > 0) return;
    for (const { path, entry } of this.#entryPoints) {
      if (!isEntryPoint(memory, address, entry)) continue;
      this.#events.ran.add(path);
      this.#events.loaded.delete(path);
      return this.#listen();
    }
  }

  /** While a file is loaded, each far transfer is looked at. Of two with the same bytes, the later read is what runs. */
  #listen(): void {
    this.#entryPoints = [...this.#events.loaded]
      .reverse()
      .flatMap((path) => entryPointsOf(this.#files.get(path)!).map((entry) => ({ path, entry })));
    this.#machine.processor.tracepoints.setEverywhere(this, this.#entryPoints.length > 0);
  }
}

/** Whether a file could be code. */
function isBinary({ path, bytes }: DosFile): boolean {
  return path !== "CONFIG.SYS" && (BINARY_NAME.test(path) || bytes.some((byte) => byte < BELL));
}

function noEvents(): BootFileWatchState["events"] {
  const none = (): Set<string> => new Set();
  return {
    loaded: none(),
    ran: none(),
    opened: none(),
    "read-by-boot": none(),
    "read-by-program": none(),
    "read-by-shell": none(),
  };
}
