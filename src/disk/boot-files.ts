import type { BlockDevice, DosFile } from "../contract/block.js";
import { refusal } from "../contract/errors.js";
import { FIRST_CLUSTER } from "./fat/layout.js";
import { vacateClusters } from "./fat/vacate.js";
import { mountBootVolume, type Volume } from "./fat/volume.js";
import { unlessDamaged } from "./mount.js";
import { extendConfigSys, replaceConfigSys } from "./startup.js";

/** Microsoft's and IBM's loaders read these two from the start of the data area, without looking at the FAT. */
const SYSTEM_PAIRS = [
  ["IO.SYS", "MSDOS.SYS"],
  ["IBMBIO.COM", "IBMDOS.COM"],
];

/** Puts files on C: before DOS starts. A kernel among them, of any size, takes the place of the disk's own. */
export function applyBootFiles(
  device: BlockDevice,
  files: DosFile[],
  configSys?: Uint8Array,
  added?: Uint8Array,
): void {
  if (!unlessDamaged(() => mountBootVolume(device))) {
    throw refusal('The boot disk has no FAT volume to hold "bootFiles" or "configSys".');
  }
  const placed = replaceSystemPair(device, files);
  const volume = mountBootVolume(device);
  const config = configSys ?? files.find(({ path }) => path === "CONFIG.SYS")?.bytes;
  for (const { path, bytes } of files) if (!placed.includes(path)) volume.writeFile(path, bytes);
  if (config) replaceConfigSys(volume, config, configSys ? [] : files.map(({ path }) => path));
  if (added) extendConfigSys(volume, added);
  volume.flush();
}

/** Gives the paths that it wrote. */
function replaceSystemPair(device: BlockDevice, files: DosFile[]): string[] {
  const before = mountBootVolume(device);
  const pair = SYSTEM_PAIRS.find((names) => leadsDataArea(before, names));
  if (!pair || !files.some(({ path }) => pair.includes(path))) return [];

  const system = pair.map((path) => {
    const given = files.find((file) => file.path === path);
    return { path, bytes: given?.bytes ?? before.readFile(path), modified: before.find(path)?.modified };
  });
  const { clusterBytes } = before.mount.layout;
  const clusters = system.reduce((sum, { bytes }) => sum + Math.ceil(bytes.length / clusterBytes), 0);
  for (const path of pair) before.writeFile(path, new Uint8Array());
  vacateClusters(before, FIRST_CLUSTER + clusters);

  const after = mountBootVolume(device);
  for (const { path, bytes, modified } of system) after.writeFile(path, bytes, { modified });
  after.flush();
  return pair;
}

function leadsDataArea(volume: Volume, names: string[]): boolean {
  const [first, second] = names.map((name) => volume.find(name));
  return volume.mount.layout.bits !== 32 && first?.cluster === FIRST_CLUSTER && second?.isDirectory === false;
}
