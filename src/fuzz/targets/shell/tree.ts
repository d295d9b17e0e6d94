import type { Drive, DriveOptions } from "../../../contract/drives.js";
import { TOOLS } from "./tools.js";

export type Tree = NonNullable<Drive["files"]>;

export const BIN = "D:\\BIN\\";

const bytes = (text: string): { base64: string } => ({ base64: Buffer.from(text, "latin1").toString("base64") });
/** An .EXE that asks for more memory than there is. */
const HUGE = "MZ\x22\0\x01\0\0\0\x02\0\0\xf0\xff\xff".padEnd(34, "\0");

/** The files of D:. The cases run there, since the boot disks of two systems hold different files. */
export const TREE: Tree = {
  "A.TXT": "alpha\n",
  "AB.TXT": "beta\ngamma\n",
  "Z.DAT": bytes("delta\x1aomega\xe4\r\n"),
  "LONGNAME.DOC": bytes("kappa\tsigma\x1a"),
  EMPTY: "",
  "LOCKED.TXT": "theta\n",
  "HIDDEN.DOC": "zeta\n",
  "SYSTEM.DOC": "iota",
  "SUB/A.TXT": "sigma\n",
  "SUB/C": "omega\n",
  "SUB/DEEP/D.DAT": "kappa\n",
  "VOID.DIR/": "",
  "BIN/YES.IN": "y\n".repeat(30),
  "BIN/NO.IN": "n\n".repeat(30),
  "BIN/ENTER.IN": "\n".repeat(30),
  "BIN/LINES.IN": "ECHO alpha\nSET A=beta\nCD SUB\n\nNONE\nEXIT\n",
  "BIN/PAGES.IN": "1\n".repeat(30),
  ...Object.fromEntries(Object.entries(TOOLS).map(([name, tool]) => [`BIN/${name}.COM`, tool])),
  "BIN/HUGE.EXE": bytes(HUGE),
  "BIN/P.COM": TOOLS.WHO,
  "BIN/P.EXE": TOOLS.WHO,
  "BIN/P.BAT": "@ECHO P %0 %1\n",
  "BIN/Q.EXE": TOOLS.WHO,
  "BIN/Q.BAT": "@ECHO Q %0 %1\n",
  "BIN/R.BAT": "ECHO R %0 %1 %2\n",
  "BIN/TWO/P.BAT": "@ECHO TWO %0\n",
  "BIN/TWO/R.COM": TOOLS.WHO,
  "BIN/TWO/S.COM": TOOLS.WHO,
};

/** A: can be written to, and B: cannot. Without these, both drives are empty. */
export const FLOPPIES: DriveOptions = {
  A: { size: "360K", files: { "F.TXT": "alpha\n", "SUB/G.TXT": "beta\n" } },
  B: { size: "360K", files: { "F.TXT": "gamma\n" }, readOnly: true },
};

export function drivesOf(tree: Tree, hasFloppies: boolean): DriveOptions {
  return { ...(hasFloppies && FLOPPIES), D: { size: "1M", files: tree } };
}

/** Tells the words of the files and of the cases' lines from those of a shell's messages. */
export const DATA_WORD =
  /alpha|beta|gamma|delta|omega|kappa|sigma|theta|zeta|iota|longname|^(ab|txt|dat|doc|sub|deep|bin|bak|none|nul|con)$/i;
