import type { Text } from "../case.js";
import type { Random } from "../../../core/random.js";

// No system has a name in its root that starts with FILE or DIR, so a wildcard that does is safe there.
export const FILE_NAMES = ["FILE1", "FILE2.TXT", "FILE3.TXT", "FILE12.DAT", "FILELONG.EXT", "FILE1.A"];
export const BYSTANDER = "OLDFILE";
export const DIRECTORY_NAMES = ["DIR1", "DIR2", "DIR3.EXT"];
/** A device that can be read without waiting. */
export const QUIET_DEVICE = "NUL";

const DEVICES = /^(NUL|CON|AUX|PRN|COM[1-4]|LPT[1-3]|CLOCK\$|LOG[12]|LOGGING3)([.: ]|$)/;

// prettier-ignore
const ODD_NAMES: Record<string, string[]> = {
  "a name that is not there": ["NONE", "NONE.TXT"],
  "a path through a missing directory": ["NONE\\FILE1", "\\NONE\\FILE1", "NONE\\DIR1\\FILE1", "NONE\\..\\FILE1"],
  "a path through a file": ["FILE1\\FILE2", "FILE1\\..\\FILE1", "FILE1\\."],
  "a name that is too long": ["FILELONGER.EXT", "FILELONG.EXTRA", "FILELONG9", "FILE2.TXT2", "DIR1TOOLONG"],
  "a path that is too long": ["FILE5678\\".repeat(8) + "FILE1", "FILE" + "X".repeat(130), ".\\".repeat(40) + "FILE1"],
  "a name with odd dots": ["FILE1.", "FILE1..", "FILE2..TXT", "FILE2.TXT.", "FILE.A.B", ".TXT", "...", "DIR1."],
  "a name with spaces": ["FILE1 ", " FILE1", "FILE 1", "FILE2 .TXT", "FILE1. ", "FILE2.T T", " "],
  "a name with a forbidden character": [..."\"+,;<=>[]|:\x01\t"].map((character) => `FILE${character}1`),
  "a name with a rare character": [..."!#$%&'()-@^_`~\x7f"].map((character) => `FILE${character}`),
  "a name with a character above 7Fh": ["\xe5FILE", "FILE\xe5", "FILE\x81", "FILE\x9a", "FILE\x82", "FILE\xff", "\x05FILE"],
  "a name in lower case": ["file1", "filez.abc", "File2.txt", "dir1"],
  "a wildcard": ["FILE?", "FILE*", "FILE*.*", "FILE?.TXT", "DIR?", "NONE*.*", "DIR?\\FILE1"],
  "a path that ends in a backslash": ["FILE1\\", "DIR1\\", "NONE\\"],
  "a path with two backslashes": ["DIR1\\\\FILE1", "\\\\FILE1"],
  "an empty name": ["", "C:"],
  "the root": ["\\", "C:\\"],
  "a dot entry": [".", "..", "DIR1\\.", "DIR1\\..", "\\..", "\\..\\FILE1"],
  "a drive that is not there": ["Q:FILE1", "Q:\\FILE1", "Y:\\", "@:FILE1", "1:FILE1", "[:FILE1"],
  "an unused drive below LASTDRIVE": ["D:FILE1", "E:\\FILE1", "E:", "D:\\", "E:NUL"],
  "a device": ["NUL", "nul", "NUL.TXT", "NUL:", "\\DEV\\NUL", "DIR1\\NUL", "NONE\\NUL", "C:NUL", "\\NUL", "PRN", "CON"],
};

export function isDevice(name: string): boolean {
  return DEVICES.test(name);
}

export function oddName(random: Random): Text {
  const [about, names] = random.pick(Object.entries(ODD_NAMES));
  return { text: random.pick(names), about };
}

/** One of the ways to write an absolute path, from `directory`. */
export function spell(random: Random, path: string, directory: string): Text {
  const relative = path.startsWith(`${directory}\\`) ? path.slice(directory.length + 1) : path || "\\";
  if (random.percent(75)) return { text: relative };
  const isRelative = !relative.startsWith("\\");
  const up = directory.slice(directory.lastIndexOf("\\"));
  return random.pick<Text>([
    { text: path || "\\" },
    { text: `C:${path || "\\"}`, about: "a path with its drive" },
    { text: `c:${relative}`, about: "a path with its drive in lower case" },
    { text: relative.toLowerCase(), about: "a name in lower case" },
    { text: (path || "\\").replaceAll("\\", "/"), about: "a path with forward slashes" },
    { text: isRelative ? `.\\${relative}` : relative, about: "a path through ." },
    { text: isRelative && directory ? `..${up}\\${relative}` : relative, about: "a path through .." },
  ]);
}
