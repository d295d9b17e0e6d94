// Calls on a disk that a set-up has brought, by its letter.
import { DEVICE_PARAMETERS, DRIVE_PARAMETERS, MEDIA_ID } from "../../../../../calls/structures/drive.js";
import type { Member } from "../../../../../calls/structures/member.js";
import { DEFAULT_DTA, EMPTY, MAX_TRANSFER, type FuzzCall, type Text, type Variable } from "../../case.js";
import { OLD } from "../../setups/disks.js";
import type { Draft } from "../draft.js";
import { fcbBlock } from "../fcb-blocks.js";

export interface Volume {
  letter: string;
  clusterBytes: number;
  /** The most that one call is to write. */
  mostBytes?: number;
  /** Given where the set-up has filled the rest. */
  freeClusters?: number;
  /** Whether it is a part of C:, whose size and free space are each system's own. */
  isOnC?: boolean;
}

type DiskMove = (draft: Draft, volume: Volume) => void;

const NAMES = [
  OLD.file,
  OLD.file,
  OLD.directory,
  `${OLD.directory}\\${OLD.file}`,
  `${OLD.directory}\\NEW`,
  "NEW",
  "NEW",
  "NUL",
];
const BY_PATH = [0x39, 0x39, 0x3a, 0x3b, 0x3c, 0x3d, 0x41, 0x41, 0x4300, 0x4301, 0x5b];
const FEW_CLUSTERS = 6;
const [LABEL, EVERY_KIND] = [0x08, 0x16];
const BPB_IN_PARAMETERS: Member[] = [
  { name: "cylinders", offset: 4, bytes: 2 },
  ...(["reserved_sectors", "root_entries", "sectors", "fat_sectors", "track_sectors", "heads"] as const).map(
    (name, index) => ({ name, offset: [0x0a, 0x0d, 0x0f, 0x12, 0x14, 0x16][index]!, bytes: 2 }),
  ),
  { name: "hidden_sectors", offset: 0x18, bytes: 4 },
  { name: "long_sectors", offset: 0x1c, bytes: 4 },
];

const DISK_MOVES: [weight: number, move: DiskMove][] = [
  [6, describeDrive],
  [8, byPath],
  [3, listDirectory],
  [5, useOldFile],
  [6, crossClusters],
  [2, rename],
  [2, byFcb],
  [2, label],
  [1, fillDirectory],
  [2, useCurrentDirectory],
];

export function moveOnDisk(draft: Draft, volume: Volume): void {
  const move = draft.random.weighted(DISK_MOVES);
  (volume.isOnC && (move === describeDrive || move === label) ? byPath : move)(draft, volume);
}

/** From 1, for A:. */
export function driveOf({ letter }: Pick<Volume, "letter">): number {
  return letter.charCodeAt(0) - 0x40;
}

export function pathOn({ letter }: Pick<Volume, "letter">, name: string): Text {
  return { text: `${letter}:\\${name}`, about: `a name on drive ${letter}` };
}

export function askFreeSpace(draft: Draft, volume: Volume): void {
  if (!volume.isOnC) draft.call(0x36, { DL: driveOf(volume) });
}

/** Writes across the end of a nearly full disk's last cluster, and frees the space again. */
export function fillUp(draft: Draft, volume: Volume): void {
  const { freeClusters = Infinity, clusterBytes } = volume;
  if (freeClusters > FEW_CLUSTERS) return;
  const DX = pathOn(volume, "FULL");
  const BX = draft.open(0x3c, { DX, CX: 0 });
  seek(draft, BX, Math.max(0, freeClusters * clusterBytes - 3));
  draft.call(0x40, { BX, CX: 20 });
  draft.call(0x3e, { BX });
  askFreeSpace(draft, volume);
  draft.call(0x41, { DX });
}

/** Both sides have this very disk, so its geometry counts whatever their own are. */
function describeDrive(draft: Draft, volume: Volume): void {
  const { random } = draft;
  const drive = driveOf(volume);
  const geometry = (members: Member[]): Member[] =>
    members.filter(({ isGeometry }) => isGeometry).map((member) => ({ ...member, isGeometry: false }));
  const intoBlock = (fn: number, args: FuzzCall["args"], first: number, members: Member[]): void => {
    const DX = { label: draft.name("parameters"), data: [first, { zeros: 63 }] };
    draft.call(fn, { BL: drive, ...args, DX }, { reads: [{ from: DX, members }], isFixed: true });
  };
  random.pick([
    () => askFreeSpace(draft, volume),
    () => draft.call(0x1c, { DL: drive }),
    () => draft.call(0x32, { DL: drive }, { reads: [{ from: "DS:BX", members: geometry(DRIVE_PARAMETERS) }] }),
    () => draft.call(random.pick([0x4408, 0x4409, 0x440e]), { BL: drive }),
    () => intoBlock(0x440d, { CX: 0x0860 }, random.below(2), [...geometry(DEVICE_PARAMETERS), ...BPB_IN_PARAMETERS]),
    () => intoBlock(random.pick([0x69, 0x440d]), { AL: 0, CX: 0x0866 }, 0, geometry(MEDIA_ID)),
  ])();
}

function reply({ random }: Draft): Partial<FuzzCall> {
  return random.percent(15) ? { reply: "retry" } : {};
}

function byPath(draft: Draft, volume: Volume): void {
  const { random } = draft;
  const { saves } = draft.call(random.pick(BY_PATH), { DX: pathOn(volume, random.pick(NAMES)) }, reply(draft));
  if (saves !== undefined) draft.call(0x3e, { BX: { variable: saves } });
  if (random.percent(25)) askFreeSpace(draft, volume);
}

function listDirectory(draft: Draft, volume: Volume): void {
  const { random } = draft;
  const DX = pathOn(volume, random.pick(["*.*", "*.*", `${OLD.directory}\\*.*`]));
  const search = draft.name("search");
  draft.call(0x4e, { DX, CX: random.pick([0, EVERY_KIND, EVERY_KIND, 0x3f]) }, { dta: DEFAULT_DTA, saves: search });
  for (let left = 3; left > 0; left--) draft.call(0x4f, {}, { dta: DEFAULT_DTA, needs: search });
}

function seek(draft: Draft, BX: Variable, position: number): void {
  draft.call(0x4200, { BX, CX: position >>> 16, DX: position & 0xffff });
}

/** On a damaged disk, its chain may be shorter or longer than its size. */
function useOldFile(draft: Draft, volume: Volume): void {
  const { random } = draft;
  const { clusterBytes } = volume;
  const BX = draft.open(0x3d, { DX: pathOn(volume, random.pick([NAMES[0]!, NAMES[0]!, NAMES[3]!])), AL: 2 });
  if (random.percent(50)) seek(draft, BX, random.pick([5, clusterBytes - 2, clusterBytes + 2, 2 * clusterBytes]));
  else if (random.percent(40)) draft.call(0x4202, { BX, CX: 0, DX: 0 });
  draft.call(random.pick([0x3f, 0x3f, 0x40]), { BX, CX: random.pick([0, 4, 20, 1100]) }, reply(draft));
  draft.call(0x4202, { BX, CX: 0, DX: 0 });
  draft.call(0x3e, { BX });
}

/** Writes across the ends of clusters, which on a nearly full disk also goes past its last. */
function crossClusters(draft: Draft, volume: Volume): void {
  const { random } = draft;
  const { clusterBytes, mostBytes = MAX_TRANSFER } = volume;
  const DX = pathOn(volume, random.pick(["NEW", "BIG"]));
  const BX = draft.open(0x3c, { DX, CX: 0 });
  let position = 0;
  for (let left = random.between(1, 3); left > 0; left--) {
    const before = random.pick([0, 1, 3, 100]);
    const CX = Math.min(before + random.pick([0, 1, 20, 600, clusterBytes + 1]), mostBytes, 5000);
    position = (Math.floor(position / clusterBytes) + random.pick([1, 1, 2, 3])) * clusterBytes - before;
    seek(draft, BX, position);
    draft.call(0x40, { BX, CX }, reply(draft));
    if (random.percent(60) && CX > 0) {
      seek(draft, BX, position);
      draft.call(0x3f, { BX, CX, DX: EMPTY });
    }
    position += CX;
  }
  draft.call(0x4202, { BX, CX: 0, DX: 0 });
  if (random.percent(20)) draft.call(0x68, { BX });
  draft.call(0x3e, { BX });
  askFreeSpace(draft, volume);
  if (random.percent(60)) draft.call(0x41, { DX });
}

function rename(draft: Draft, volume: Volume): void {
  const { random } = draft;
  const DI = random.percent(75)
    ? pathOn(volume, random.pick(["MOVED", NAMES[4]!]))
    : { text: "C:\\FILE9", about: "another drive" };
  draft.call(0x56, { DX: pathOn(volume, random.pick(NAMES)), DI });
  draft.call(0x4300, { DX: DI });
}

function byFcb(draft: Draft, volume: Volume): void {
  const { random } = draft;
  const fn = random.pick([0x0f, 0x0f, 0x11, 0x13, 0x16, 0x16]);
  const DX = fcbBlock(draft.name("fcb"), { name: random.pick([OLD.file, "NEW"]), drive: driveOf(volume) });
  draft.call(fn, { DX }, { saves: DX.label, ...(fn === 0x11 && { dta: DEFAULT_DTA }) });
  if (fn !== 0x0f && fn !== 0x16) return;
  const needs = DX.label;
  if (random.percent(70)) draft.call(0x15, { DX }, { needs, dta: draft.pattern() });
  else draft.call(0x14, { DX }, { needs, dta: EMPTY });
  draft.call(0x10, { DX }, { needs });
}

function label(draft: Draft, volume: Volume): void {
  const fn = draft.random.pick([0x16, 0x16, 0x13]);
  const name = fn === 0x13 ? "????????.???" : "LABEL";
  const DX = fcbBlock(draft.name("fcb"), { name, drive: driveOf(volume), attributes: LABEL, about: "a label" });
  draft.call(fn, { DX }, { saves: DX.label });
  if (fn === 0x16) draft.call(0x10, { DX }, { needs: DX.label });
  draft.call(0x4e, { DX: pathOn(volume, "*.*"), CX: LABEL }, { dta: DEFAULT_DTA });
  draft.call(0x69, { AL: 0, BL: driveOf(volume), DX: EMPTY }, { isFixed: true });
}

/** Enough to fill a root of 16 entries, or a directory's first cluster of 512 bytes. */
function fillDirectory(draft: Draft, volume: Volume): void {
  const directory = draft.random.pick(["", `${OLD.directory}\\`]);
  for (let number = 0; number < 15; number++) {
    draft.call(0x3e, { BX: draft.open(0x3c, { DX: pathOn(volume, `${directory}F${number}`), CX: 0 }) });
  }
  draft.call(0x39, { DX: pathOn(volume, `${directory}LAST`) });
  askFreeSpace(draft, volume);
}

function useCurrentDirectory(draft: Draft, volume: Volume): void {
  const { random } = draft;
  const relative = { text: `${volume.letter}:${random.pick([OLD.file, "..", "..\\..\\NEW", "."])}` };
  draft.call(0x3b, { DX: pathOn(volume, OLD.directory) });
  draft.call(0x47, { DL: driveOf(volume) });
  draft.call(0x60, { SI: relative });
  draft.call(random.pick([0x4300, 0x3a, 0x3b]), { DX: relative });
}
