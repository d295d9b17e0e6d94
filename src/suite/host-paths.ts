/** The host's files in a case's options. They are read here, so no request, and so no server, ever holds a path. */
import { statSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import { fileContentSchema, type FileContent } from "../contract/content.js";
import { DRIVE_LIMITS, driveSchema, floppyName, folderDiskSize, type Drive } from "../contract/drives.js";
import { refusal } from "../contract/errors.js";
import { EARLIER_DISKS, INPUT_ADVICE, PLAIN_ITEMS, type InputItem } from "../contract/input.js";
import type { Request } from "../contract/request.js";
import { checkTree, dosEntry } from "../disk/names.js";
import { contentFromHost, exactContent, textFromHost } from "../host/content.js";
import { createTally, onHost, readHostFile } from "../host/files.js";
import { filesOfOverlay } from "../host/overlay.js";
import { displayPath } from "./layout.js";

const pathSchema = z.string().min(1);
const hostPathSchema = z.strictObject({ path: pathSchema });
const filesSchema = z.record(
  z.string(),
  z.union([...fileContentSchema.options, hostPathSchema], {
    error: 'must be a string (text), { "path": "..." } (a host file), { "base64": "..." } or { "source": "..." }',
  }),
);
const diskSchema = driveSchema.extend({ path: pathSchema.optional(), files: filesSchema.optional() });
const insertSchema = z.strictObject({ insert: floppyName, disk: z.union([diskSchema, ...EARLIER_DISKS]) });

/** The keys of a case's options that may name host files. */
export const hostPathShape = {
  overlay: z
    .union([pathSchema, hostPathSchema], { error: "must be the path of a folder, tar or disk image" })
    .optional()
    .describe(
      "A host folder, tar or disk image, whose files go on C:. The case's files win over them, and they over the fixtures.",
    ),
  files: filesSchema.optional(),
  bootFiles: filesSchema.optional(),
  configSys: z.union([z.string(), hostPathSchema]).optional(),
  drives: z.record(z.string(), diskSchema.nullable().optional()).optional(),
  input: z.union([z.string(), z.array(z.union([...PLAIN_ITEMS, insertSchema]))], { error: INPUT_ADVICE }).optional(),
};

type HostPath = z.infer<typeof hostPathSchema>;
type Files = z.infer<typeof filesSchema>;
type Disk = z.infer<typeof diskSchema>;
type HostPathKeys = z.infer<z.ZodObject<typeof hostPathShape>>;
export type WithHostPaths = Omit<Request, keyof HostPathKeys> & HostPathKeys;

/** Every file and folder that the options name. `folder` holds the options. */
export function listHostPaths(options: HostPathKeys, folder: string): string[] {
  const { overlay, files, bootFiles, configSys, drives = {}, input } = options;
  const disks = [...Object.values(drives), ...[input ?? []].flat().map(newDiskOf)].flatMap((disk) => disk ?? []);
  const sets = [files, bootFiles, ...disks.map((disk) => disk.files)];
  const values = [configSys, ...disks, ...sets.flatMap((set) => Object.values(set ?? {}))];
  const paths = [...(overlay ? [pathOf(overlay)] : []), ...values.filter(isHostPath).map(pathOf)];
  return paths.map((path) => resolve(folder, path));
}

/** The options as a request, with the bytes of all that they name. The overlay's files become `files`. */
export async function readHostPaths(options: WithHostPaths, folder: string): Promise<Request> {
  const { overlay, files, bootFiles, configSys, drives, input, ...others } = options;
  const locate = (place: string | HostPath): string => displayPath(resolve(folder, pathOf(place)));
  const request: Request = others;
  if (files) request.files = await readFiles(files, locate);
  if (overlay) request.files = layOver(await filesOfOverlay(locate(overlay)), request.files);
  if (bootFiles) request.bootFiles = await readFiles(bootFiles, locate);
  if (configSys !== undefined)
    request.configSys = isHostPath(configSys) ? textFromHost(locate(configSys), options.encoding) : configSys;
  for (const [name, disk] of Object.entries(drives ?? {}))
    (request.drives ??= {})[name] = disk && (await readDisk(name, disk, locate));
  if (input !== undefined) request.input = typeof input === "string" ? input : await readScript(input, locate);
  return request;
}

type Locate = (place: string | HostPath) => string;
type Script = Exclude<HostPathKeys["input"], string | undefined>;

/** A folder's files go below the name that it is given. */
async function readFiles(files: Files, locate: Locate): Promise<Record<string, FileContent>> {
  const count = createTally("The case");
  const read: [string, FileContent][] = [];
  const add = (name: string, content: { base64: string }): void => {
    count(Buffer.byteLength(content.base64, "base64"));
    read.push([name, content]);
  };
  for (const [name, file] of Object.entries(files)) {
    if (!isHostPath(file)) read.push([name, file]);
    else if (!isFolder(locate(file))) add(name, contentFromHost(locate(file), name));
    else {
      const prefix = name.replace(/[\\/]?$/, "\\");
      const below = Object.entries(await filesOfOverlay(locate(file)));
      if (below.length === 0) add(prefix, { base64: "" });
      for (const [path, content] of below) add(prefix + path, content);
    }
  }
  const names = read.map(([name]) => name);
  checkTree(
    names.map((name) => dosEntry(name)),
    names,
  );
  return Object.fromEntries(read);
}

function layOver(overlay: Record<string, FileContent>, own: typeof overlay = {}): typeof overlay {
  const taken = new Set(Object.keys(own).map((name) => dosEntry(name)));
  return { ...Object.fromEntries(Object.entries(overlay).filter(([path]) => !taken.has(path))), ...own };
}

async function readDisk(drive: string, { path, files, ...rest }: Disk, locate: Locate): Promise<Drive> {
  const disk = { ...rest, ...(files && { files: await readFiles(files, locate) }) };
  if (path === undefined) return disk;
  if (disk.base64 !== undefined) throw refusal(`The disk "${path}" has both "path" and "base64". Give one.`);
  const place = locate(path);
  if (isFolder(place))
    return { size: folderDiskSize(drive), ...disk, files: layOver(await filesOfOverlay(place), disk.files) };
  if (disk.size !== undefined || disk.files) {
    throw refusal(`The disk "${path}" is an image, so it takes no "size" or "files". Remove those, or name a folder.`);
  }
  return { ...disk, ...exactContent(readHostFile(place, DRIVE_LIMITS.driveBytes)) };
}

async function readScript(script: Script, locate: Locate): Promise<InputItem[]> {
  const items: InputItem[] = [];
  for (const item of script) {
    if (typeof item === "string" || !("insert" in item)) items.push(item);
    else {
      const { insert, disk } = item;
      items.push({ insert, disk: typeof disk === "object" ? await readDisk(insert, disk, locate) : disk });
    }
  }
  return items;
}

function newDiskOf(item: Script[number]): Disk | undefined {
  return typeof item === "object" && "disk" in item && typeof item.disk === "object" ? item.disk : undefined;
}

function isHostPath(value: unknown): value is HostPath {
  return typeof value === "object" && value !== null && "path" in value;
}

function pathOf(place: string | HostPath): string {
  return typeof place === "string" ? place : place.path;
}

function isFolder(path: string): boolean {
  return onHost("read", path, () => statSync(path)).isDirectory();
}
