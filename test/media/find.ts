import { readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OracleError } from "../../src/contract/errors.js";
import { openDisks } from "../support/open-disks.js";
import { findFile, readFloppy, type Floppy } from "../../src/images/floppies/floppy.js";
import { identifySystem, type System } from "../../src/images/floppies/system.js";

const KB = 1024;
const LARGEST_FILE_BYTES = 64 * KB * KB;

/** Each system is told by its kernel: the file's name, its maker and its date. */
export const SETS = {
  drdos6: { title: "DR DOS 6.0 on 1.2 MB disks", kernel: "IBMDOS.COM", isDr: true, date: /^199[12]/, size: 1200 * KB },
  "drdos6-360": {
    title: "DR DOS 6.0 on 360 KB disks",
    kernel: "IBMDOS.COM",
    isDr: true,
    date: /^199[12]/,
    size: 360 * KB,
  },
  drdos5: { title: "DR DOS 5.0", kernel: "IBMDOS.COM", isDr: true, date: /^1990/ },
  msdos622: { title: "MS-DOS 6.22", kernel: "MSDOS.SYS", isDr: false, date: /^1994-05-31/ },
  msdos33: { title: "MS-DOS 3.3", kernel: "MSDOS.SYS", isDr: false, date: /^(1987-07|1988-02)/ },
  pcdos11: { title: "PC DOS 1.1", kernel: "IBMDOS.COM", isDr: false, date: /^1982-05-07/ },
  pcdos33: { title: "PC DOS 3.3", kernel: "IBMDOS.COM", isDr: false, date: /^1987-03/ },
} as const satisfies Record<string, Wanted>;

/** Other software is told by the size of its disks, and by one file on each disk that the tests need, with its date. */
export const PRODUCTS = {
  "drdos6-update": {
    title: "DR DOS 6.0's update of April 1992",
    size: 360 * KB,
    date: /^1992-04/,
    files: ["UPDATE.1", "UPDATE.2"],
  },
  c5: {
    title: "Microsoft C 5.1",
    size: 360 * KB,
    date: /^1988-03-07/,
    files: ["CL.EXE", "C2.EXE", "C3.EXE", "LINK.EXE", "SLIBCR.LIB", "LIBH.LIB"],
  },
  masm6: { title: "MASM 6.11", size: 1440 * KB, date: /^1993/, files: ["BIN\\DOSXNT.EX$"] },
  pascal6: { title: "Turbo Pascal 6.0", size: 360 * KB, date: /^1990-10-23/, files: ["TURBO.ZIP"] },
  wordstar4: { title: "WordStar 4.0", size: 360 * KB, date: /^1987/, files: ["WS.EXE"] },
  lotus1a: {
    title: "Lotus 1-2-3 1A, in a copy that needs no key disk",
    size: 320 * KB,
    date: /^1983/,
    files: ["123.HLP"],
  },
  word5: {
    title: "Word 5.0",
    size: 360 * KB,
    date: /^1989-04/,
    files: ["MW.HLP", "CHARTEST.DOC", "WORD_DCA.EXE", "CAPTURE.COM", "WORD.OVL", "RDONLY.EXE", "SPELL.OVL"],
  },
  sidekick: { title: "SideKick 1.56", size: 360 * KB, date: /^1985-08/, files: ["SK.HLP"] },
  mouse6: { title: "Microsoft's mouse driver 6.24", size: 360 * KB, date: /^1988-08/, files: ["MSETUP.COM"] },
  qemm4: { title: "QEMM 4.23", size: 360 * KB, date: /^1988-11-22/, files: ["QEMM.SYS"] },
  windows30: {
    title: "Windows 3.0 on 1.2 MB disks",
    size: 1200 * KB,
    date: /^1990-05-01/,
    files: ["KERNEL.EXE", "NOTEPAD.EXE", "DOSX.EXE", "8514.GR3", "EPSON9.DRV"],
  },
  windows31: {
    title: "Windows 3.1 on 1.2 MB disks",
    size: 1200 * KB,
    date: /^1992-03-10/,
    files: ["DISK1", "DISK2", "DISK3", "DISK4", "DISK5", "DISK6", "DISK7"],
  },
} satisfies Record<string, Product>;

export type SetName = keyof typeof SETS | keyof typeof PRODUCTS;

export const titleOf = (name: SetName): string => ({ ...SETS, ...PRODUCTS })[name].title;

export interface Product {
  title: string;
  size: number;
  date: RegExp;
  files: string[];
}

interface Wanted {
  title: string;
  kernel: string;
  isDr: boolean;
  date: RegExp;
  size?: number;
}

/** The host files of each set below `folder`; none for a set that is missing. Disks in archives go to `scratch`. */
export async function findSets(folder: string, scratch: string): Promise<Record<SetName, string[]>> {
  const floppies = await readFloppies(folder, scratch);
  const systems = floppies.map(identifySystem);
  const sets = Object.entries(SETS).map(([name, wanted]) => {
    const candidates = systems.filter((system) => isWanted(system, wanted)).map((system) => setOf(system, systems));
    const fullest = candidates.sort((a, b) => fileCount(b) - fileCount(a))[0] ?? [];
    return [name, fullest.map(({ origin }) => origin)];
  });
  const products = Object.entries(PRODUCTS).map(([name, product]) => [name, disksOf(product, floppies)]);
  return Object.fromEntries([...sets, ...products]) as Record<SetName, string[]>;
}

/** None unless all are there. */
export function disksOf({ size, date, files }: Product, floppies: Floppy[]): string[] {
  const disks = files.flatMap(
    (path) => floppies.find((disk) => disk.size === size && date.test(findFile(disk, path)?.modified ?? "")) ?? [],
  );
  return disks.length === files.length ? disks.map(({ origin }) => origin) : [];
}

function isWanted(
  { floppy, kernelFiles, folder }: System,
  { kernel, isDr, date, size = floppy.size }: Wanted,
): boolean {
  const hasKernel = kernelFiles.some(({ path, modified }) => path === kernel && date.test(modified));
  return hasKernel && isDr === (folder === "DRDOS") && size === floppy.size;
}

/** Makers gave all the files of a release one date, which is how the disks of a set are told from others. */
function setOf({ floppy, shell }: System, all: System[]): Floppy[] {
  const day = shell?.modified.slice(0, 10) ?? "never";
  const others = all.filter(({ kernelFiles }) => kernelFiles.length === 0).map((system) => system.floppy);
  const belongs = (other: Floppy): boolean =>
    other.size === floppy.size &&
    !findFile(other, "UPDATE.BAT") &&
    other.files.filter(({ modified }) => modified.startsWith(day)).length > other.files.length / 2;
  return [floppy, ...others.filter(belongs)];
}

function fileCount(set: Floppy[]): number {
  return new Set(set.flatMap(({ files }) => files.map(({ path }) => path))).size;
}

export async function readFloppies(folder: string, scratch: string): Promise<Floppy[]> {
  const floppies: Floppy[] = [];
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" }).sort()) {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > LARGEST_FILE_BYTES) continue;
    const disks = await openDisks(path).catch(passOver);
    for (const { source, label } of disks) {
      const origin = disks.length === 1 ? path : join(scratch, `${floppies.length}.img`);
      try {
        const floppy = readFloppy(source, label, origin);
        if (floppy && origin !== path) writeFileSync(origin, source.read(0, source.size));
        if (floppy) floppies.push(floppy);
      } catch (error) {
        passOver(error);
      }
    }
    for (const disk of disks) disk.close();
  }
  return floppies;
}

function passOver(error: unknown): [] {
  if (error instanceof OracleError) return [];
  throw error;
}
