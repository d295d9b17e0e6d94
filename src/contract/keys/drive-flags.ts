import {
  DRIVE_LIMITS,
  folderDiskSize,
  hardDiskMegabytes,
  isFloppySize,
  type Drive,
  type DriveOptions,
  type FloppyName,
} from "../drives.js";
import { refusal } from "../errors.js";
import type { InputItem } from "../input.js";
import type { HostFiles } from "./flags.js";
import { parseInput } from "./input-text.js";
import { scriptItemOf } from "./script-text.js";

type Name = FloppyName | "D";

/** An escaped backslash is matched too, so that it starts no escape. */
const ITEM_ESCAPE = /\\\\|\\\{([^{}]*)\}/g;
const NO_DRIVE = /^(none|null)$/i;
const LOOKS_LIKE_SIZE = /^[\d.]+[KMG]B?$/i;

export interface DriveFlags {
  drive?: string[];
  readOnly?: string[];
  badSectors?: string[];
}

/** The `drives` that the flags give. */
export async function drivesFromFlags(flags: DriveFlags, host: HostFiles): Promise<DriveOptions> {
  const parts = new Map<Name, string[]>();
  for (const text of flags.drive ?? []) {
    const [name, value] = assignment("--drive", text, "A=disk.img, A=folder, A=1.44M or B=none");
    parts.set(name, [...(parts.get(name) ?? []), value]);
  }
  const drives: DriveOptions = {};
  for (const [name, values] of parts) {
    const isAbsent = values.length === 1 && NO_DRIVE.test(values[0]!);
    drives[name] = isAbsent ? null : await driveFromHost(name, values, host);
  }
  const diskIn = (flag: string, name: Name): Drive => {
    const disk = drives[name];
    if (disk) return disk;
    throw refusal(
      `${flag} ${name} needs a disk in that drive. Add: --drive ${name}=FILE. It does not apply to --disk.`,
    );
  };
  for (const text of flags.readOnly?.flatMap((list) => list.split(",")) ?? []) {
    diskIn("--read-only", nameOf("--read-only", text)).readOnly = true;
  }
  for (const text of flags.badSectors ?? []) {
    const [name, list] = assignment("--bad-sectors", text, "A=33,34");
    if (!/^\d{1,10}(,\d{1,10})*$/.test(list))
      throw refusal(`--bad-sectors has "${text}". Give numbers, as in A=33,34.`);
    const disk = diskIn("--bad-sectors", name);
    disk.badSectors = [...(disk.badSectors ?? []), ...list.split(",").map(Number)];
  }
  return drives;
}

/** The text of `--input`, with `\{insert A=DISK}`, `\{eject A}` and a script's items beside the escapes for keys. */
export async function inputFromFlag(text: string, host: HostFiles): Promise<string | InputItem[]> {
  const items: InputItem[] = [];
  let position = 0;
  for (const { 0: escape, 1: inner = "", index } of text.matchAll(ITEM_ESCAPE)) {
    const item = /^(insert|eject) /i.test(inner) ? await diskChange(inner, host) : scriptItemOf(inner, "--input");
    if (!item) continue;
    items.push(...[parseInput(text.slice(position, index))].flat(), item);
    position = index + escape.length;
  }
  const rest = parseInput(text.slice(position));
  return items.length === 0 ? rest : [...items, ...[rest].flat()].filter(Boolean);
}

async function diskChange(text: string, host: HostFiles): Promise<InputItem> {
  const ejected = /^eject ([AB]):?$/i.exec(text)?.[1];
  if (ejected) return { eject: ejected.toUpperCase() as FloppyName };
  const [, letter, value, readOnly] = /^insert ([AB]):?=(.+?)( read-only)?$/i.exec(text) ?? [];
  if (!letter || !value) {
    throw refusal(`--input has "\\{${text}}". Give it as \\{insert A=disk.img} or \\{eject A}, for A or B.`);
  }
  const insert = letter.toUpperCase() as FloppyName;
  const earlier = /^#([AB]|[1-9]\d*)$/i.exec(value)?.[1]?.toUpperCase();
  if (earlier && readOnly)
    throw refusal(`--input has "\\{${text}}", but a disk keeps the protection that it came with.`);
  if (earlier) return { insert, disk: Number(earlier) || (earlier as FloppyName) };
  return { insert, disk: { ...(await driveFromHost(insert, [value], host)), ...(readOnly && { readOnly: true }) } };
}

/** `values` are an image file; or a size, a folder, or one of each. */
async function driveFromHost(name: Name, values: string[], host: HostFiles): Promise<Drive> {
  const isSize = (value: string): boolean =>
    isFloppySize(value.toUpperCase()) ||
    hardDiskMegabytes(value.toUpperCase()) !== undefined ||
    (LOOKS_LIKE_SIZE.test(value) && host.kind(value) === "missing");
  const [size, ...moreSizes] = values.filter(isSize).map((value) => value.toUpperCase());
  const [path, ...morePaths] = values.filter((value) => !isSize(value));
  const isImage = path !== undefined && host.kind(path) !== "folder";
  if (moreSizes.length > 0 || morePaths.length > 0 || (isImage && size !== undefined)) {
    throw refusal(`Drive ${name} is given as ${values.join(" and ")}. Give one image; or a folder, a size, or both.`);
  }
  if (isImage) return host.bytes(path, DRIVE_LIMITS.driveBytes);
  return {
    size: size ?? folderDiskSize(name),
    ...(path !== undefined && { files: await host.folder(path) }),
  };
}

function assignment(flag: string, text: string, examples: string): [Name, string] {
  const [, name, value] = /^([^=]*)=(.+)$/s.exec(text) ?? [];
  if (name === undefined || value === undefined) throw refusal(`${flag} has "${text}". Give it as ${examples}.`);
  return [nameOf(flag, name), value];
}

function nameOf(flag: string, text: string): Name {
  const name = text.replace(/:$/, "").toUpperCase();
  if (name === "A" || name === "B" || name === "D") return name;
  throw refusal(`${flag} names the drive "${text}". Use A, B or D; for C:, there are --file, --overlay and --disk.`);
}
