import type { Member } from "./member.js";

export const MEDIA_BYTE: Member[] = [{ name: "media", offset: 0, bytes: 1, isGeometry: true }];

/** The part of a DPB that all versions of DOS lay out alike. */
export const DRIVE_PARAMETERS: Member[] = [
  { name: "drive", offset: 0, bytes: 1 },
  { name: "sector_bytes", offset: 2, bytes: 2 },
  { name: "cluster_mask_and_shift", offset: 4, bytes: 2, isGeometry: true },
  { name: "reserved_sectors", offset: 6, bytes: 2, isGeometry: true },
  { name: "fats", offset: 8, bytes: 1, isGeometry: true },
  { name: "root_entries", offset: 9, bytes: 2, isGeometry: true },
  { name: "first_data_sector", offset: 0x0b, bytes: 2, isGeometry: true },
  { name: "last_cluster", offset: 0x0d, bytes: 2, isGeometry: true },
  { name: "fat_sectors", offset: 0x0f, bytes: 1, isGeometry: true },
];

export const DEVICE_PARAMETERS: Member[] = [
  { name: "device_type", offset: 1, bytes: 1 },
  { name: "device_attributes", offset: 2, bytes: 2 },
  { name: "sector_bytes", offset: 7, bytes: 2 },
  { name: "cluster_sectors", offset: 9, bytes: 1, isGeometry: true },
  { name: "media", offset: 0x11, bytes: 1, isGeometry: true },
];

export const MEDIA_ID: Member[] = [
  { name: "serial", offset: 2, bytes: 4, isGeometry: true },
  { name: "label", offset: 6, bytes: 11, kind: "text", isGeometry: true },
  { name: "file_system", offset: 0x11, bytes: 8, kind: "text", isGeometry: true },
];
