import { MAX_TRANSFER, type Value } from "../../case.js";
import { defineMoves, type Draft } from "../draft.js";
import { BAD_HANDLES, near, openMode, size } from "../numbers.js";

const SEEK = 0x4200;
const TABLE_HANDLES = 20;
/** Writing further out than this takes too long. */
const MAX_FILE_BYTES = 140_000;
const OPEN_ACTIONS = [0x01, 0x02, 0x10, 0x11, 0x12, 0x01, 0x02, 0x10, 0x11, 0x12, 0x00, 0x03, 0x20, 0x21, 0x111];
/** Bytes that a kernel might take for text. */
const SPECIAL_DATA = ["a\x1ab", "a\r\nb\nc\r", "a\0b\xff", "\x03\t\b$"];

export const HANDLES = defineMoves([
  [6, (draft) => draft.makeFile()],
  [5, (draft) => draft.call(0x3c, { DX: draft.path(draft.random.pick(["file", "new file"])) })],
  [8, (draft) => draft.call(0x3d, { DX: fileOrOdd(draft) })],
  [3, (draft) => draft.call(0x5b, { DX: draft.path(draft.random.pick(["file", "new file"])) })],
  [6, extendedOpen],
  [2, createTemporary],
  [5, (draft) => draft.call(0x3e)],
  [12, read],
  [12, write],
  [2, writeSpecial],
  [12, seek],
  [3, (draft) => draft.call(0x45)],
  [3, redirect],
  [2, (draft) => draft.call(draft.random.pick([0x68, 0x68, 0x6a, 0x0d]))],
  [2, commitAndInspect],
  [2, (draft) => draft.call(draft.random.pick([0x4400, 0x4406, 0x4407, 0x5700]))],
  [2, (draft) => draft.call(0x41, { DX: fileOrOdd(draft) })],
  [1, crossBoundary],
  [1, lock],
  [1, fillTable],
  [1, reuseStandardHandle],
]);

export function fileOrOdd(draft: Draft): Value {
  draft.someFile();
  return draft.path("file");
}

export function write(draft: Draft): void {
  const { random } = draft;
  const [handle, { position, file }] = draft.fileHandle();
  if (position > MAX_FILE_BYTES) return void draft.call(SEEK, { BX: handle, CX: 0, DX: 0 });
  draft.call(0x40, {
    BX: random.percent(94) ? handle : random.pick(BAD_HANDLES),
    CX: count(draft, position, file?.size),
  });
}

function read(draft: Draft): void {
  const { random } = draft;
  const [handle, opening] = draft.fileHandle();
  if (opening.position >= (opening.file?.size ?? 0) && random.percent(70)) {
    draft.call(SEEK, {
      BX: handle,
      CX: 0,
      DX: random.percent(60) ? 0 : random.below(Math.min(opening.position, 0xffff)),
    });
  }
  draft.call(0x3f, {
    BX: random.percent(85) ? handle : draft.handle(),
    CX: count(draft, opening.position, opening.file?.size),
  });
}

/** Any size, or one that ends at or next to the end of the file, a sector or a cluster. */
function count({ random }: Draft, position: number, fileSize = 0): number {
  const unit = random.pick([512, 2048]);
  const bytes = random.weighted([
    [6, size(random)],
    [2, near(random, fileSize - position)],
    [1, near(random, unit - (position % unit))],
  ]);
  return bytes >= 0 && bytes <= MAX_TRANSFER ? bytes : 1;
}

/** Writes and reads back over the place at which a position needs another sector, cluster or word. */
function crossBoundary(draft: Draft): void {
  const { random } = draft;
  const [BX] = draft.fileHandle();
  const start = random.pick([512, 2048, 0x8000, 0x10000]) - random.between(1, 4);
  draft.call(SEEK, { BX, CX: 0, DX: 0 });
  for (let left = start; left > 0; left -= 0x8000) draft.call(0x40, { BX, CX: Math.min(left, 0x8000) });
  draft.call(0x40, { BX, CX: random.between(1, 8) });
  draft.call(SEEK, { BX, CX: 0, DX: start });
  draft.call(0x3f, { BX, CX: random.between(1, 9) });
  draft.call(SEEK + 1, { BX, CX: 0xffff, DX: 0x10000 - random.between(1, 6) });
}

function writeSpecial(draft: Draft): void {
  const text = draft.random.pick(SPECIAL_DATA);
  draft.call(0x40, { BX: draft.fileHandle()[0], DX: { text, about: "control characters" }, CX: text.length });
}

function seek(draft: Draft): void {
  const { random } = draft;
  const [handle, { position, file }] = draft.fileHandle();
  const end = file?.size ?? 0;
  const method = random.percent(95) ? random.below(3) : random.pick([3, 4, 0x80, 0xff]);
  const origin = [0, position, end][method] ?? 0;
  const target = random.weighted([
    [3, origin],
    [2, 0],
    [6, random.below(end + 1)],
    [3, near(random, end)],
    [2, end + size(random)],
    [2, size(random)],
    [2, -random.pick([1, 2, 512, 0x10000])],
    [2, near(random, random.pick([0x8000, 0x10000, 0x10000, 0x20000]))],
    [1, random.pick([0x7fffffff, 0x80000000, 0x1000000, 0x12345678])],
  ]);
  const distance = target - origin;
  draft.call(SEEK + method, {
    BX: random.percent(92) ? handle : draft.handle(),
    CX: distance >>> 16,
    DX: distance & 0xffff,
  });
}

function extendedOpen(draft: Draft): void {
  const { random } = draft;
  const BX = openMode(random) | random.pick([0, 0, 0, 0x2000, 0x4000]);
  draft.call(0x6c, { SI: draft.path(random.pick(["file", "new file"])), BX, DX: random.pick(OPEN_ACTIONS) });
}

/** The file gets a directory of its own that is never listed, since its name comes from the clock. */
function createTemporary(draft: Draft): void {
  const { random } = draft;
  const folder = random.pick(["\\TEMP\\", "\\TEMP\\", "\\TEMP", "C:\\TEMP\\", "\\NONE\\", "Q:\\"]);
  const DX = { label: draft.name("folder"), data: [folder, { zeros: 16 }] };
  draft.steps.push({ kind: "call", fn: 0x39, args: { DX: { text: "\\TEMP" } } });
  const BX = draft.open(0x5a, { DX, CX: random.pick([0, 0, 1, 2, 4, 0x20]) });
  draft.call(0x40, { BX, CX: 3 });
  draft.call(0x3e, { BX });
  draft.call(0x4300, { DX }, { needs: BX.variable });
}

function redirect(draft: Draft): void {
  const { random } = draft;
  const BX = draft.handle();
  const CX = random.weighted<Value>([
    [4, draft.handle()],
    [1, BX],
    [3, random.pick([3, 4, 12, 19, 20])],
  ]);
  draft.call(0x46, { BX, CX });
  draft.call(0x4201, { BX: CX, CX: 0, DX: random.below(3) });
  if (typeof CX === "number") draft.call(0x3e, { BX: CX });
}

/** What the directory says of a file that is still open. */
function commitAndInspect(draft: Draft): void {
  const DX = draft.plainPath("new file");
  const commitsItself = draft.random.percent(25);
  const BX = commitsItself
    ? draft.open(0x6c, { SI: DX, BX: 0x4002, CX: 0, DX: 0x12 })
    : draft.open(0x3c, { DX, CX: 0 });
  draft.call(0x40, { BX });
  if (!commitsItself && draft.random.percent(30)) draft.call(0x3e, { BX: draft.open(0x45, { BX }) });
  else if (!commitsItself) draft.call(draft.random.pick([0x68, 0x68, 0x6a, 0x0d]), { BX });
  draft.call(0x4e, { DX, CX: 0 }, { dta: 0x80 });
}

function lock(draft: Draft): void {
  const { random } = draft;
  const range = { BX: draft.handle(), CX: 0, DX: random.below(4), SI: 0, DI: random.below(6) };
  for (const fn of [0x5c00, random.pick([0x5c00, 0x5c01, 0x5c01, 0x5c02])]) draft.call(fn, range);
}

/** Takes handles up to the end of the process's table, and asks for more. */
function fillTable(draft: Draft): void {
  const { random, model } = draft;
  if (model.functions.has(0x67) || model.handles.size > 8) return;
  const path = draft.someFile();
  if (random.percent(40)) {
    draft.add({ kind: "arena" });
    draft.call(0x67, { BX: random.pick([0, 19, 20, 21, 22, 255, 256, 0xffff]) }, { needs: "arena" });
    draft.call(0x62);
  }
  const free = TABLE_HANDLES - 5 - model.handles.size;
  for (let left = near(random, free); left > 0; left--) draft.steps.push({ kind: "call", fn: 0x45, args: { BX: 2 } });
  draft.call(0x3d, { DX: path, AL: 0 });
  draft.call(random.pick([0x3c, 0x5b]), { DX: draft.plainPath("new file"), CX: 0 });
  draft.call(0x45, { BX: 2 });
  for (const BX of [random.between(9, 12), 13, 19]) draft.call(0x3e, { BX });
}

function reuseStandardHandle(draft: Draft): void {
  const path = draft.someFile();
  draft.call(0x3e, { BX: draft.random.pick([0, 3, 4]) });
  if (draft.random.percent(50)) draft.call(0x3d, { DX: path, AL: 2 });
  else draft.call(0x45);
}
