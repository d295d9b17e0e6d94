import { FLOPPY_SIZES, type DiskLayout, type DiskPatch, type Drive } from "../../../../contract/drives.js";
import { BPB } from "../../../../disk/fat/layout.js";
import { FLOPPY_FORMATS, type FloppySize } from "../../../../disk/floppy.js";
import { hex } from "../../../../support/hex.js";
import type { Random } from "../../../core/random.js";
import type { Series } from "./series.js";

/** A disk, with what the moves on it must know. */
export interface Disk {
  drive: Drive;
  clusterBytes: number;
  /** Whether a kernel may have to go through tens of thousands of clusters. */
  isSlow?: boolean;
}

/** The file has cluster 2 and the root's first entry. The directory has cluster 3 and the second. */
export const OLD = { file: "OLD.TXT", directory: "OLDDIR" };
const FILES = { [OLD.file]: "0123456789", [`${OLD.directory}/${OLD.file}`]: "abcdefghij" };
const ENTRY = { attributes: 0x0b, highCluster: 0x14, cluster: 0x1a, size: 0x1c, bytes: 0x20 };
const SECTOR = 512;
const [END, BAD] = [0xffff, 0xfff7];
const PARTITION_TYPE = 0x1c2;
/** The entry of this cluster lies across two sectors of a FAT12. */
const SPLIT_CLUSTER = 341;
const SLOW_FROM = 10_000;

/** Megabytes, sectors in a cluster and clusters. Neighbours are far apart, since a short run meets only a few. */
// prettier-ignore
const HARD_DISKS: [number, NonNullable<DiskLayout["clusterSectors"]>, number][] = [
  [3, 1, 4084], [130, 64, 4090], [3, 1, 4085], [33, 16, 4100], [70, 32, 4084], [5, 2, 4086], [260, 128, 4087],
  [1, 4, 400], [2047, 64, 65_300], [3, 1, 4087], [17, 8, 4083], [33, 64, 1023], [9, 4, 4085], [34, 1, 65_524],
  [40, 32, 2047], [2, 1, 700], [17, 1, 32_770], [132, 64, 4200], [33, 8, 8186], [20, 128, 300],
];

/** A search through a large FAT takes long, so such a disk is not filled up. Its old file ends in the last cluster instead. */
export function hardDisk(series: Series, isDos4: boolean): Disk {
  const [megabytes, clusterSectors, clusters] = series.next(
    HARD_DISKS.filter(([, sectors]) => isDos4 || sectors < 128),
  );
  const [clusterBytes, isSlow] = [clusterSectors * SECTOR, clusters > SLOW_FROM];
  const logical = !isSlow && series.percent(20);
  const layout = {
    clusterSectors,
    clusters,
    ...oddLayout(series),
    ...(!isSlow && room(series, clusters)),
    ...(logical && { logical }),
  };
  const last = clusters + 1;
  const patches = [
    ...(isSlow
      ? [word("root", ENTRY.size, clusterBytes + 30), { cluster: 2, next: last }, { cluster: last, next: END }]
      : []),
    ...(!logical && series.percent(12) ? [bytes("disk", PARTITION_TYPE, series.pick([1, 4, 6, 0x0e]))] : []),
  ];
  const size = `${megabytes + (logical ? 2 : 0)}M`;
  return { drive: { size, files: FILES, layout, ...(patches.length > 0 && { patches }) }, clusterBytes, isSlow };
}

export function soundFloppy(series: Series): Disk {
  const size = series.next(FLOPPY_SIZES);
  const { clusterSectors, geometry } = FLOPPY_FORMATS[size];
  const clusters = (geometry.cylinders * geometry.heads * geometry.sectors) / clusterSectors;
  const layout = { ...(series.percent(25) && oddLayout(series)), ...room(series, clusters) };
  return {
    drive: { size, files: FILES, ...(Object.keys(layout).length > 0 && { layout }) },
    clusterBytes: clusterSectors * SECTOR,
  };
}

export function damagedFloppy(size: FloppySize, random: Random): Disk {
  const { clusterSectors, fatSectors } = FLOPPY_FORMATS[size];
  const clusterBytes = clusterSectors * SECTOR;
  const root = 1 + 2 * fatSectors;
  const longFile = word("root", ENTRY.size, 3 * clusterBytes - 5);
  const patches = (...list: DiskPatch[]): Drive => ({ files: FILES, patches: list });
  const damage = random.weighted<() => Drive>([
    [3, () => ({ patches: [{ in: "disk", at: 0, hex: random.pick(["F6", "00", "E5"]), times: (root + 2) * SECTOR }] })],
    [2, () => patches({ in: "boot", at: random.pick([0, BPB.sectorBytes]), hex: "00", times: 0x33 })],
    [6, () => patches(bootDamage(random))],
    [2, () => patches(bytes("fat", 0, random.pick([0, 0xf0, 0xf8, 0xf9, 0xfd, 0xff])))],
    [6, () => patches(longFile, { cluster: 2, next: random.pick([0, 1, 2, 3, 9, 0xfef, 0xff0, BAD, 0xff8, END]) })],
    [
      3,
      () =>
        patches(
          longFile,
          { cluster: 2, next: 9 },
          { cluster: 9, next: 6 },
          { cluster: 6, next: random.pick([END, 0xff8, 7]) },
        ),
    ],
    [2, () => patches({ cluster: random.pick([3, 5, 6]), next: random.pick([0, BAD, END, 0xff0]) })],
    [2, () => patches({ in: "fat", at: 3, hex: "00", times: 6 })],
    [6, () => patches(entryDamage(random))],
    [4, () => ({ files: FILES, badSectors: random.pick([[0], [1], [1, 1 + fatSectors], [1 + fatSectors], [root]]) })],
    [1, () => ({ files: FILES, readOnly: true })],
  ])();
  return { drive: { size, ...damage }, clusterBytes };
}

function oddLayout(random: Random): DiskLayout {
  return {
    ...(random.percent(35) && { rootEntries: random.pick([16, 16, 48, 240]) }),
    ...(random.percent(15) && { fats: 1 as const }),
    ...(random.percent(15) && { reservedSectors: random.pick([2, 8]) }),
  };
}

/** Mostly nearly full, so that the last clusters are used. */
function room(series: Series, clusters: number): DiskLayout {
  const toSplit = clusters > SPLIT_CLUSTER + 10 ? clusters - SPLIT_CLUSTER + 2 : 4;
  const freeClusters = series.next([3, undefined, 6, 1, toSplit, 2, 0]);
  return freeClusters === undefined ? {} : { freeClusters };
}

function bootDamage(random: Random): DiskPatch {
  return random.pick([
    bytes("boot", 0, random.pick([0, 0x69, 0xe9])),
    word("boot", SECTOR - 2, 0),
    {
      in: "boot",
      at: BPB.oemName,
      hex: Buffer.from(random.pick(["MSDOS5.0", "IBM  2.0", "NOBODY  "])).toString("hex"),
    },
    word("boot", BPB.sectorBytes, random.pick([0, 128])),
    bytes("boot", BPB.clusterSectors, random.pick([0, 3, 4])),
    word("boot", BPB.reservedSectors, 0),
    bytes("boot", BPB.fatCount, random.pick([1, 3])),
    word("boot", BPB.rootEntries, random.pick([1, 17, 100])),
    word("boot", BPB.shortSectors, random.pick([0, 100, 5000])),
    bytes("boot", BPB.media, random.pick([0, 0xf0, 0xf8, 0xfa])),
    word("boot", BPB.hiddenSectors, 1),
    bytes("boot", BPB.signature, random.pick([0, 0x28])),
  ]);
}

function entryDamage(random: Random): DiskPatch {
  const entry = random.pick([0, 0, ENTRY.bytes]);
  return random.pick([
    bytes("root", entry, random.pick([0, 5, 0x20, 0x2e, 0x6f, 0xe5])),
    bytes("root", entry + ENTRY.attributes, random.pick([0x08, 0x0f, 0x10, 0x18, 0x28, 0x40, 0x80])),
    word("root", entry + ENTRY.cluster, random.pick([0, 1, 3, 0xff0, END])),
    word("root", entry + ENTRY.highCluster, 1),
    word("root", entry + ENTRY.size + random.pick([0, 2]), random.pick([0, 5000, 0x8000])),
  ]);
}

function bytes(where: "disk" | "boot" | "fat" | "root", at: number, ...values: number[]): DiskPatch {
  return { in: where, at, hex: values.map((value) => hex(value, 2)).join("") };
}

function word(where: "boot" | "root", at: number, value: number): DiskPatch {
  return bytes(where, at, value & 0xff, value >> 8);
}
