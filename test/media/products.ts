import { readFloppy } from "../../src/images/floppies/floppy.js";
import { openDisks } from "../support/open-disks.js";
import type { SetName } from "./find.js";

// What the tests and the benchmark both need to run real programs.

export const IMAGES = {
  drdos6: ["drdos6"],
  "drdos6-1992": ["drdos6", "drdos6-update"],
  msdos622: ["msdos622"],
} satisfies Record<string, SetName[]>;
export type Image = keyof typeof IMAGES;

/** The answers for the batch mode of Windows 3.1's Setup. */
export const ANSWERS = `[sysinfo]
showsysinfo=no
[configuration]
machine=ibm_compatible
display=vga
mouse=ps2mouse
network=nonet
keyboard=t4s0enha
language=enu
kblayout=nodll
[windir]
c:\\windows
[userinfo]
"Test"
[dontinstall]
readmes
games
screensavers
bitmaps
[endinstall]
configfiles=save
endopt=exit
`;

/** Unpacks MASM's assembler and its DOS extender. */
export const UNPACK_MASM = ["ML.EXE", "ML.ERR", "DOSXNT.EXE"].map(
  (name) => `DECOMP BIN\\${name.slice(0, -1)}$ ${name}`,
);

/** The CONFIG.SYS with which each system gives programs extended memory. */
export function withXms(image: Image): string {
  const driver = image === "msdos622" ? "C:\\DOS\\HIMEM.SYS /TESTMEM:OFF\nDOS=HIGH" : "C:\\DRDOS\\HIDOS.SYS /BDOS=FFFF";
  return `DEVICE=${driver}\nFILES=30\n`;
}

/** The same for expanded memory and upper memory, from the system's own EMM386. */
export function withEms(image: Image): string {
  if (image === "msdos622") return `${withXms(image)}DEVICE=C:\\DOS\\EMM386.EXE RAM\nDOS=UMB\n`;
  return "DEVICE=C:\\DRDOS\\EMM386.SYS /BDOS=FFFF\nHIDOS=ON\nFILES=30\n";
}

/** All the files on the disks in these host files, below `folder`. */
export async function filesOn(hostFiles: string[], folder = ""): Promise<[path: string, bytes: Buffer][]> {
  const files = new Map<string, Buffer>();
  for (const { source, label, close } of (await Promise.all(hostFiles.map((file) => openDisks(file)))).flat()) {
    for (const { path, bytes } of readFloppy(source, label)!.files) files.set(folder + path, bytes);
    close();
  }
  return [...files];
}
