import { invalidImage } from "../../contract/errors.js";
import { splitPath } from "../../disk/fat/volume.js";
import { listed, type Note } from "../notes.js";
import type { FloppyFile } from "./floppy.js";
import { isPacked, unpack } from "./unpack.js";

/** A packed file's name has `_` for its last letter. Where no list on the disks gives that letter, one of these does. */
const EXTENSIONS = "COM EXE SYS TXT HLP CPI DLL OVL INI BAS BIN 386 PRO LST GRB VID DOC DAT PIF".split(" ");
/** The lists of a set's files that MS-DOS and PC DOS have. The second is packed itself. */
const LISTS = ["PACKING.LST", "FILES.TXT", "FILES.TX_"];
/** A line starts with a file's name, or with its packed name and then that. */
const LIST_LINE = /^[ \t]*(?:[\w-]{1,8}\.\w{0,2}_[ \t]+)?([\w-]{1,8}\.\w{0,2}[A-Z0-9])(?=\s|$)/gm;
/** Several times the whole of any DOS. */
const MAX_EXPANDED_BYTES = 64 * 1024 * 1024;

/** Does what EXPAND would to the packed files of MS-DOS and PC DOS, and names those that stay packed. */
export function expandPackedFiles(files: FloppyFile[], note: Note): FloppyFile[] {
  const listedNames = readLists(files);
  const stillPacked: string[] = [];
  let room = MAX_EXPANDED_BYTES;
  const expanded = files.map((file) => {
    const { name } = splitPath(file.path);
    const fullName = name.endsWith("_") ? (listedNames.get(name) ?? guessName(name)) : undefined;
    const bytes = fullName === undefined ? undefined : expand(file, room);
    if (!bytes && (isPacked(file.bytes) || /\...?_$/.test(name))) stillPacked.push(file.path);
    room -= bytes?.length ?? 0;
    return bytes ? { ...file, path: file.path.slice(0, -name.length) + fullName, bytes } : file;
  });
  if (stillPacked.length > 0) {
    note(`These files stay packed, for the system's own EXPAND or installer to unpack: ${listed(stillPacked)}`);
  }
  return expanded;
}

function expand({ path, bytes }: FloppyFile, maxBytes: number): Buffer | undefined {
  try {
    return unpack(bytes, maxBytes);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw invalidImage(`The packed file ${path} ${error.message}. Use another copy of its disk.`);
  }
}

/** The full names, by the packed ones. */
function readLists(files: FloppyFile[]): Map<string, string> {
  const names = LISTS.flatMap((list) => {
    const file = files.find(({ path }) => path === list);
    const text = file && (expand(file, MAX_EXPANDED_BYTES) ?? file.bytes).toString("latin1").toUpperCase();
    return [...(text ?? "").matchAll(LIST_LINE)].map(([, name]) => name!);
  });
  return new Map(names.map((name) => [`${name.slice(0, -1)}_`, name]));
}

function guessName(packed: string): string | undefined {
  const [stem, start = ""] = packed.slice(0, -1).split(".");
  const extension = EXTENSIONS.find((full) => full.slice(0, -1) === start);
  return extension && `${stem}.${extension}`;
}
