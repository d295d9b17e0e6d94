import { SECTOR_BYTES } from "../../contract/block.js";
import type { Damage } from "../../contract/effects.js";
import { RawVolume } from "../inspect/raw-volume.js";
import { changedSectors, volumesOf, type DiskStates } from "./disks.js";
import type { Entry } from "./tree.js";
import { VolumeDiff, type Pair } from "./volume-diff.js";

export interface Touched extends Pair<Entry> {
  disk: string;
}

export interface DiskAudit {
  /** All that may have changed. */
  touched: Touched[];
  damage: Damage[];
}

/** What has happened to the disks between their two states. */
export function auditDisks(disks: DiskStates[]): DiskAudit {
  const audits = disks.flatMap((disk) => auditDisk(disk));
  return { touched: audits.flatMap(({ touched }) => touched), damage: audits.flatMap(({ damage }) => damage) };
}

function auditDisk(states: DiskStates): DiskAudit[] {
  const sectors = changedSectors(states);
  if (sectors.length === 0) return [];
  const old = volumesOf(states.before, states.name);
  const isInside = (offset: number): boolean =>
    [...old.values()].some((volume) => holds(volume, offset) && offset > volume.layout.offset);
  const now = sectors.every(isInside)
    ? new Map([...old].map(([name, { layout }]) => [name, new RawVolume(states.after, "", layout)]))
    : volumesOf(states.after, states.name);
  const audits = [...new Set([...old.keys(), ...now.keys()])].map((disk) =>
    auditVolume(disk, { before: old.get(disk), after: now.get(disk) }, sectors),
  );
  const volumes = [...old.values(), ...now.values()];
  const outside = sectors.find((offset) => !volumes.some((volume) => holds(volume, offset)));
  if (outside === undefined) return audits;
  const damage: Damage = { kind: "outside-volumes", disk: states.name, detail: `sector ${outside / SECTOR_BYTES}` };
  return [...audits, { touched: [], damage: [damage] }];
}

function auditVolume(disk: string, volumes: Pair<RawVolume>, sectors: number[]): DiskAudit {
  const { before, after } = volumes;
  const own = sectors.filter((offset) => holds(after, offset));
  const diff = new VolumeDiff(disk, volumes, own);
  const damage = diff.damage();
  if (before && (!after || own.includes(before.layout.offset))) {
    damage.unshift({ kind: "boot-sector", disk, detail: after ? "was written over" : "describes no volume any more" });
  }
  return { touched: diff.touched.map((pair) => ({ disk, ...pair })), damage };
}

function holds(volume: RawVolume | undefined, offset: number): boolean {
  return volume !== undefined && offset >= volume.layout.offset && offset < volume.layout.offset + volume.layout.bytes;
}
