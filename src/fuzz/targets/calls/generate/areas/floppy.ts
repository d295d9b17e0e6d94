import type { DriveOptions } from "../../../../../contract/drives.js";
import { DEFAULT_DTA, type FuzzCall, type Setup } from "../../case.js";
import { defineMoves, type Draft } from "../draft.js";
import { fcbBlock } from "../fcb-blocks.js";
import { repliesToCriticalError } from "./children.js";
import { run } from "./processes.js";
import { near } from "../numbers.js";

const SIZE = "360K";
const DATA = { firstSector: 12, bytes: 362_496 };
const ROOT_ENTRIES = 112;
const FILES = { FILE1: "0123456789", "DIR1/FILE1": "0123456789" };
const PATHS = ["FILE1", "FILE1", "FILE2.TXT", "FILE3.TXT", "DIR1", "DIR2", "DIR1\\FILE1", "NONE\\FILE1", "NUL"];
const BY_PATH = [0x39, 0x3a, 0x3b, 0x3c, 0x3c, 0x3d, 0x3d, 0x41, 0x4300, 0x4301, 0x4e, 0x5b];
const BY_DRIVE = [0x1c, 0x32, 0x36, 0x36, 0x47];
const DRIVE_A = 1;
/** AH=0Eh counts drives from 0. */
const SELECT = { A: 0, C: 2 };
const ON_A = "a name on drive A";

/** The disk in A:, if any. */
export function chooseFloppy(draft: Draft): Setup | undefined {
  const { random } = draft;
  const filler = Array.from({ length: ROOT_ENTRIES - 3 }, (_, index) => [`F${index}`, ""]);
  const drives = random.weighted<DriveOptions | undefined>([
    [3, undefined],
    [3, { A: { size: SIZE, files: FILES } }],
    [3, { A: { size: SIZE, files: FILES, readOnly: true } }],
    [3, { A: { size: SIZE, files: FILES, badSectors: [DATA.firstSector] } }],
    [1, { A: { size: SIZE, files: FILES, badSectors: [0, 1, 2, 3, 4, 5].map((index) => DATA.firstSector + index) } }],
    [1, { A: { size: SIZE, files: { ...FILES, ...(Object.fromEntries(filler) as Record<string, string>) } } }],
  ]);
  if (drives?.A?.badSectors) readWithEachReply(draft);
  return drives && { drives };
}

/** The file starts in the first sector of data, which is bad. */
function readWithEachReply(draft: Draft): void {
  const BX = draft.open(0x3d, { DX: { text: "A:\\FILE1", about: ON_A }, AL: 0 });
  for (const reply of [undefined, "retry", "ignore"] as const) draft.call(0x3f, { BX, CX: 4 }, { reply });
  draft.call(0x3e, { BX });
}

export const FLOPPY = defineMoves([
  [10, byPath],
  [3, (draft) => draft.call(draft.random.pick(BY_DRIVE), { DL: DRIVE_A }, reply(draft))],
  [2, (draft) => draft.call(draft.random.pick([0x4408, 0x4409, 0x440e]), { BL: DRIVE_A })],
  [
    2,
    (draft) =>
      draft.call(
        0x56,
        { DX: path(draft), DI: draft.random.percent(60) ? path(draft) : { text: "C:FILE9", about: "another drive" } },
        reply(draft),
      ),
  ],
  [1, (draft) => draft.call(0x60, { SI: path(draft) })],
  [2, extendedOpen],
  [3, byFcb],
  [5, transfer],
  [2, (draft) => run(draft, repliesToCriticalError(draft.random), "COM")],
  [2, fillDisk],
  [4, useSecondDrive],
]);

function path({ random }: Draft): { text: string; about: string } {
  return { text: `A:\\${random.pick(PATHS)}`, about: ON_A };
}

function reply({ random }: Draft): Partial<FuzzCall> {
  return random.percent(20) ? { reply: "retry" } : {};
}

function byPath(draft: Draft): void {
  const fn = draft.random.pick(BY_PATH);
  const { saves } = draft.call(fn, { DX: path(draft) }, { ...reply(draft), ...(fn === 0x4e && { dta: 0x80 }) });
  if (saves !== undefined) draft.call(0x3e, { BX: { variable: saves } });
}

/** Bit 13 of the mode asks for an error in place of INT 24h. */
function extendedOpen(draft: Draft): void {
  const BX = draft.open(0x6c, {
    SI: path(draft),
    BX: draft.random.pick([2, 0x2002]),
    CX: 0,
    DX: draft.random.pick([1, 0x12]),
  });
  draft.call(0x3e, { BX });
}

function byFcb(draft: Draft): void {
  const { random } = draft;
  const fn = random.pick([0x0f, 0x11, 0x13, 0x16]);
  const DX = fcbBlock(draft.name("fcb"), { name: random.pick(["FILE1", "FILE4"]), drive: DRIVE_A, about: ON_A });
  draft.call(fn, { DX }, { saves: DX.label, ...(fn === 0x11 && { dta: 0x80 }) });
  if (fn === 0x0f || fn === 0x16) draft.call(0x10, { DX }, { needs: DX.label });
}

function transfer(draft: Draft): void {
  const { random } = draft;
  const BX = draft.open(0x3d, { DX: { text: "A:\\FILE1", about: ON_A }, AL: 2 });
  // Only here may it be Ignore: DOS would go on with a FAT or a directory that it has not read.
  const ignores = random.percent(35);
  const CX = random.pick([0, 4, 512, 1025]);
  draft.call(random.pick([0x3f, 0x40]), { BX, CX }, ignores ? { reply: "ignore" } : reply(draft));
  if (random.percent(30)) draft.call(0x4400, { BX });
  if (random.percent(30)) draft.call(0x68, { BX });
  draft.call(0x3e, { BX });
}

/** Each drive has a current directory of its own, and a call that names no drive means the current one. */
function useSecondDrive(draft: Draft): void {
  const { random } = draft;
  const isSelected = random.percent(60);
  const [prefix, drive] = isSelected ? ["", 0] : ["A:", DRIVE_A];
  const name = { text: `${prefix}FILE1`, about: ON_A };
  const fcb = (): FuzzCall["args"] => ({ DX: fcbBlock(draft.name("fcb"), { name: "FILE1", drive, about: ON_A }) });
  if (random.percent(70)) draft.call(0x3b, { DX: { text: "A:\\DIR1", about: ON_A } });
  if (isSelected) draft.call(0x0e, { DL: SELECT.A });
  draft.call(0x19);
  for (let left = 3; left > 0; left--) {
    random.pick([
      () => draft.call(0x47, { DL: random.pick([0, DRIVE_A, 3]) }),
      () => draft.call(random.pick([0x1c, 0x36, 0x36]), { DL: drive }),
      () => draft.call(0x4408, { BL: drive }),
      () => draft.call(0x60, { SI: name }),
      () => draft.call(random.pick([0x0f, 0x11]), fcb(), { dta: DEFAULT_DTA }),
      () => draft.call(0x3a, { DX: { text: "A:\\DIR1", about: ON_A } }),
    ])();
  }
  if (isSelected) draft.call(0x0e, { DL: SELECT.C });
}

/** Writes up to the last free byte, and past it. */
function fillDisk(draft: Draft): void {
  const { random } = draft;
  const DX = { text: "A:\\FULL", about: ON_A };
  const BX = draft.open(0x3c, { DX, CX: 0 });
  const position = DATA.bytes - 1024 * random.between(2, 6) - 10;
  draft.call(0x4200, { BX, CX: position >>> 16, DX: position & 0xffff });
  for (const CX of [near(random, 10), 4096, 1]) draft.call(0x40, { BX, CX });
  draft.call(0x3e, { BX });
  draft.call(0x39, { DX: { text: "A:\\DIR3", about: ON_A } });
  draft.call(0x41, { DX });
  draft.call(0x36, { DL: DRIVE_A });
}
