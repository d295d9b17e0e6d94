import type { Kind, Register } from "../../../../calls/table/types.js";
import { EMPTY, PATTERN, argumentsOf, makeCall, specOf } from "../case.js";
import type { FuzzCall, CaseStep, Setup, Text, BufferArgument, Value, Variable } from "../case.js";
import { isDosFunction, routine } from "../functions.js";
import type { Random } from "../../../core/random.js";
import { DIRECTORY_NAMES, FILE_NAMES, oddName, spell } from "./names.js";
import { BAD_HANDLES, attributes, drive, openMode, size } from "./numbers.js";
import { FileModel, type Opening } from "./file-model.js";

/** Adds a few steps to a draft. */
export type Move = (draft: Draft) => unknown;
export type Moves = [weight: number, move: Move][];

export function defineMoves(moves: Moves): Moves {
  return moves;
}

export type Wanted = "file" | "directory" | "new file" | "new directory";

/** With DOS's default of FILES=8, that leaves one for the log. */
const MAX_OPEN_FILES = 4;
const STANDARD_OUTPUT = 1;
const LARGE_SIZES = [0x10000, 0x10001, 0x10081, 0x11234];

/** A case being written, and what its steps have made so far. */
export class Draft {
  readonly steps: CaseStep[] = [];
  readonly model = new FileModel();
  setup: Setup | undefined;
  /** What each later call of INT 21h also stores and reads, once a handler of the case's own takes notes. */
  noting: Pick<FuzzCall, "stores" | "reads"> = {};
  readonly #counts = new Map<string, number>();
  readonly #notes = new Map<object, unknown>();

  constructor(readonly random: Random) {}

  add(step: CaseStep): void {
    this.steps.push(step);
    this.model.apply(step);
  }

  /** Adds a call. Each argument that the table of functions lists, and `given` lacks, is chosen by its kind. */
  call(fn: number, given: FuzzCall["args"] = {}, rest: Partial<FuzzCall> = {}): FuzzCall {
    const { random } = this;
    const { results, setsCarry } = specOf(fn);
    const givesHandle = results?.AX === "handle";
    if (givesHandle && fn !== 0x45) this.#makeRoomToOpen();
    const args = { ...given };
    for (const [location, kind] of argumentsOf(fn)) {
      const register = location.split(":").at(-1) as Register;
      if (location !== "DTA" && !(register in args) && !(register === "AL" && fn > 0xff && isDosFunction(fn)))
        args[register] = this.value(kind);
    }
    const call: FuzzCall = {
      kind: "call",
      fn,
      args,
      ...(givesHandle && { saves: this.name("handle") }),
      ...(setsCarry && random.percent(30) && { withCarry: true }),
      ...(random.percent(4) && { withDirection: true }),
      ...(!("ES" in args) && random.percent(40) && { withOtherEs: true }),
      ...rest,
    };
    const { stores = [], reads = [] } = isDosFunction(fn) ? this.noting : {};
    if (reads.length > 0) {
      call.stores = [...stores, ...(rest.stores ?? [])];
      call.reads = [...reads, ...(rest.reads ?? [])];
    }
    this.add(call);
    return call;
  }

  /** Adds a call of one of `routines/`, as it stands. */
  run(label: string, args: FuzzCall["args"] = {}, rest: Partial<FuzzCall> = {}): void {
    this.add(makeCall(routine(label), args, rest));
  }

  /** Adds a call that returns a handle, and gives that. */
  open(fn: number, given: FuzzCall["args"] = {}): Variable {
    return { variable: this.call(fn, given).saves ?? "" };
  }

  /** A name for a variable or a block that no other has. */
  name(stem: string): string {
    const count = (this.#counts.get(stem) ?? 0) + 1;
    this.#counts.set(stem, count);
    return `${stem}${count}`;
  }

  /** What an area remembers during one case. It is made, by `create`, on first use. */
  notes<Notes>(create: (draft: Draft) => Notes): Notes {
    if (!this.#notes.has(create)) this.#notes.set(create, create(this));
    return this.#notes.get(create) as Notes;
  }

  value(kind: Kind): Value {
    const { random } = this;
    switch (kind) {
      case "path":
        return this.path("file");
      case "handle":
        return this.handle();
      case "attributes":
        return attributes(random);
      case "open-mode":
        return openMode(random);
      case "count":
        return size(random);
      case "data":
        return this.pattern();
      case "buffer":
        return EMPTY;
      case "drive-or-current":
        return drive(random);
      case "char":
        return random.between(0x20, 0x7a);
      default:
        return random.pick([0, 0, 1, 1, 2, 3, 0xff]);
    }
  }

  pattern(): BufferArgument {
    return { buffer: "pattern", from: this.random.below(PATTERN.length) };
  }

  /** Mostly what is wanted; otherwise another kind of thing, or an odd name. */
  path(wanted: Wanted): Text {
    const { random } = this;
    if (random.percent(18)) return oddName(random);
    return this.plainPath(random.percent(80) ? wanted : random.pick(["file", "directory", "new file"]));
  }

  plainPath(wanted: Wanted): Text {
    const { random, model } = this;
    const existing = wanted === "file" ? [...model.files.keys()] : wanted === "directory" ? [...model.directories] : [];
    if (existing.length > 0) {
      const path = spell(random, random.pick(existing), model.directory);
      return wanted === "directory" ? { about: "a directory", ...path } : path;
    }
    const parent =
      model.directories.size > 0 && random.percent(25) ? random.pick([...model.directories]) : model.directory;
    const paths = (wanted.endsWith("file") ? FILE_NAMES : DIRECTORY_NAMES).map((name) => `${parent}\\${name}`);
    const unused = paths.filter((path) => !model.files.has(path) && !model.directories.has(path));
    return spell(random, random.pick(unused.length > 0 ? unused : paths), model.directory);
  }

  /** Mostly one that is open. Never standard output, which a probe needs, nor one that would wait for input. */
  handle(): Value {
    const { random, model } = this;
    if (random.percent(6)) return random.pick(BAD_HANDLES);
    if (model.closedHandles.length > 0 && random.percent(5)) return { variable: random.pick(model.closedHandles) };
    return this.fileHandle()[0];
  }

  /** A handle of a file, opened now if there is none. */
  fileHandle(): [Variable, Opening] {
    const { random, model } = this;
    const open = [...model.handles].filter(([, { file }]) => file);
    if (open.length > 0) {
      const [variable, opening] = random.percent(60) ? open.at(-1)! : random.pick(open);
      return [{ variable }, opening];
    }
    const handle = this.open(0x3d, { DX: this.someFile(), AL: 2 });
    return [handle, model.handles.get(handle.variable) ?? { position: 0 }];
  }

  /** The path of a file, made now if there is none. */
  someFile(): Text {
    return this.model.files.size > 0 ? this.plainPath("file") : this.makeFile();
  }

  makeFile(path = this.plainPath("new file"), bytes = this.random.percent(60) ? 10 : size(this.random)): Text {
    const BX = this.open(0x3c, { DX: path, CX: 0 });
    if (bytes > 0) this.call(0x40, { BX, CX: bytes });
    this.call(0x3e, { BX });
    return path;
  }

  /** A file whose size needs more than a word. It is all gap but its last byte, which keeps it cheap. */
  makeLargeFile(path = this.plainPath("new file")): Text {
    const BX = this.open(0x3c, { DX: path, CX: 0 });
    const last = this.random.pick(LARGE_SIZES) - 1;
    this.call(0x4200, { BX, CX: last >>> 16, DX: last & 0xffff });
    this.call(0x40, { BX, CX: 1 });
    this.call(0x3e, { BX });
    return path;
  }

  /** Any handle at all, for calls that neither wait nor harm standard output. */
  anyHandle(): Value {
    const { random, model } = this;
    if (random.percent(30)) return random.pick([0, STANDARD_OUTPUT, 2, 3, 4]);
    return model.handles.size > 0 && random.percent(60)
      ? { variable: random.pick([...model.handles.keys()]) }
      : this.handle();
  }

  #makeRoomToOpen(): void {
    const { handles } = this.model;
    while (new Set(handles.values()).size >= MAX_OPEN_FILES)
      this.call(0x3e, { BX: { variable: [...handles.keys()][0]! } });
  }
}
