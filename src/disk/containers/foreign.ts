import { OracleError } from "../../contract/errors.js";
import { shellQuote } from "../../support/shell.js";
import { damaged, refused, type Origin } from "./container.js";
import { faultOfStream } from "./streams.js";
import type { Unsupported } from "./tar.js";

export interface ForeignFormat {
  /** With its article. */
  name: string;
  /** Tested on the first bytes of a file, read as Latin-1. */
  matches(head: string): boolean;
  convert(file: string): string;
}

const ISO_MAGIC_AT = 0x8001;

export const withQemu = (file: string): string => `qemu-img convert -O raw ${file} disk.img`;
export const withSevenZip = (file: string): string => `7z x ${file}`;
const startsWith =
  (...magics: string[]) =>
  (head: string) =>
    magics.some((magic) => head.startsWith(magic));

/** Formats that are not read, each with the command that makes something readable of it. */
export const FOREIGN_FORMATS: ForeignFormat[] = [
  { name: "a 7z archive", matches: startsWith("7z\xbc\xaf\x27\x1c"), convert: withSevenZip },
  { name: "a RAR archive", matches: startsWith("Rar!\x1a\x07"), convert: (file) => `unrar x ${file}` },
  { name: "an xz file", matches: startsWith("\xfd7zXZ\0"), convert: (file) => `xz -dc ${file} > unpacked` },
  { name: "a zstd file", matches: startsWith("\x28\xb5\x2f\xfd"), convert: (file) => `zstd -dc ${file} > unpacked` },
  {
    name: "a bzip2 file",
    matches: (head) => /^BZh\d1AY&SY/.test(head),
    convert: (file) => `bzip2 -dc ${file} > unpacked`,
  },
  {
    name: "a Teledisk image",
    matches: startsWith("TD\0", "td\0"),
    convert: (file) => `dsktrans -itype tele -otype raw ${file} disk.img`,
  },
  {
    name: "a CopyQM image",
    matches: startsWith("CQ\x14"),
    convert: (file) => `dsktrans -itype copyqm -otype raw ${file} disk.img`,
  },
  { name: "a VMDK disk", matches: startsWith("KDMV", "COWD", "# Disk DescriptorFile"), convert: withQemu },
  { name: "a VHDX disk", matches: startsWith("vhdxfile"), convert: withQemu },
  { name: "a QED disk", matches: startsWith("QED\0"), convert: withQemu },
  { name: "a CD image", matches: (head) => head.startsWith("CD001", ISO_MAGIC_AT), convert: withSevenZip },
];

/** These also read a file that has junk after its end, or is several files joined. */
const SALVAGE: Record<string, (file: string) => string> = {
  gzip: (file) => `gzip -dc ${file} > unpacked`,
  tar: (file) => `tar --ignore-zeros -xf ${file}`,
};

/** `what` is said of the file, such as "is a 7z archive". */
export function needsConverting(origin: Origin, what: string, convert: (file: string) => string): OracleError {
  const unpack = origin.depth > 0 ? "Unpack it, then import" : "Import";
  const command = convert(asOperand(origin.name));
  return refused(origin, `${what}, which dos-oracle does not read. ${unpack} what this makes of it: ${command}`);
}

export function unsupportedInTar(origin: Origin): Unsupported {
  return (feature) => needsConverting(origin, `is a tar with ${feature}`, (file) => `tar -xf ${file}`);
}

/** What zlib and the archive libraries throw is a fault of the file. */
export async function blaming<Result>(origin: Origin, format: string, read: () => Promise<Result>): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (error instanceof OracleError) throw error;
    const salvage = SALVAGE[format]?.(asOperand(origin.name));
    throw damaged(origin, faultOfStream(error), salvage && `, or save what can be read: ${salvage}`);
  }
}

// "./" keeps a name from being taken for an option, or by qemu-img for a protocol.
function asOperand(path: string): string {
  return shellQuote(/^(-|[^/\\]{2,}:)/.test(path) ? `./${path}` : path);
}
