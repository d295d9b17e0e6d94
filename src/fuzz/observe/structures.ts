import type { LabelledData } from "../case.js";

/** A part of a structure in memory. Those that hold an address, a cluster or a kernel's own state have no entry. */
export interface StructureField {
  name: string;
  offset: number;
  bytes: number;
  /** A time names the offset of its date. Default: a number. */
  kind?: "text" | "asciiz" | "date" | "segment" | { timeOfDateAt: number };
  /** Whether later calls on the structure go by it. */
  steers?: boolean;
  /** Whether it depends on the size of the disk. */
  isGeometry?: boolean;
}

export const FCB = { block: 0x0c, recordSize: 0x0e, date: 0x14, time: 0x16, record: 0x20, random: 0x21, bytes: 0x25 };
export const EXTENDED_FCB = { mark: 0xff, bytes: 7 };

/** The offset of the ordinary FCB in a block, which may start with an extension. */
export function fcbStart({ data }: LabelledData): number {
  return data[0] === EXTENDED_FCB.mark ? EXTENDED_FCB.bytes : 0;
}

export function shifted(members: StructureField[], by: number): StructureField[] {
  return members.map(({ offset, kind, ...rest }) => ({
    ...rest,
    offset: offset + by,
    kind: typeof kind === "object" ? { timeOfDateAt: kind.timeOfDateAt + by } : kind,
  }));
}

function stamp(date: number, time: number): StructureField[] {
  return [
    { name: "date", offset: date, bytes: 2, kind: "date" },
    { name: "time", offset: time, bytes: 2, kind: { timeOfDateAt: date } },
  ];
}

export const FCB_NAME: StructureField[] = [
  { name: "drive", offset: 0, bytes: 1 },
  { name: "name", offset: 1, bytes: 11, kind: "text" },
];

export const PARSED_FCB: StructureField[] = [
  ...FCB_NAME,
  { name: "block_and_record_size", offset: FCB.block, bytes: 4 },
];

export const OPEN_FCB: StructureField[] = [
  ...FCB_NAME,
  { name: "block", offset: FCB.block, bytes: 2, steers: true },
  { name: "record_size", offset: FCB.recordSize, bytes: 2, steers: true },
  { name: "size", offset: 0x10, bytes: 4, steers: true },
  ...stamp(FCB.date, FCB.time),
  { name: "record", offset: FCB.record, bytes: 1, steers: true },
  { name: "random_record", offset: FCB.random, bytes: 4, steers: true },
];

/** What AH=11h and AH=12h leave in the DTA: a drive, and a directory entry. */
export const FOUND_BY_FCB: StructureField[] = [
  ...FCB_NAME,
  { name: "attributes", offset: 0x0c, bytes: 1 },
  ...stamp(0x19, 0x17),
  { name: "size", offset: 0x1d, bytes: 4 },
];

export const FCB_EXTENSION: StructureField[] = [
  { name: "extension_mark", offset: 0, bytes: 1 },
  { name: "search_attributes", offset: 6, bytes: 1 },
];

export const FOUND: StructureField[] = [
  { name: "name", offset: 0x1e, bytes: 13, kind: "asciiz" },
  { name: "attributes", offset: 0x15, bytes: 1 },
  ...stamp(0x18, 0x16),
  { name: "size", offset: 0x1a, bytes: 4 },
];

export const AFTER_FOUND: StructureField = { name: "bytes_after_the_dta", offset: 0x2b, bytes: 2 };

export const MEMORY_HEADER: StructureField[] = [
  { name: "header_mark", offset: 0, bytes: 1 },
  { name: "owner", offset: 1, bytes: 2, kind: "segment" },
  { name: "paragraphs", offset: 3, bytes: 2, steers: true },
];

export const PSP: StructureField[] = [
  { name: "int_20h", offset: 0, bytes: 2 },
  { name: "parent", offset: 0x16, bytes: 2, kind: "segment" },
  { name: "handle_count", offset: 0x32, bytes: 2 },
  { name: "dispatcher", offset: 0x50, bytes: 3, kind: "text" },
];

/** What AX=4B01h adds to its parameter block. */
export const LOADED_PROGRAM: StructureField[] = [
  { name: "initial_sp", offset: 0x0e, bytes: 2 },
  { name: "initial_ss", offset: 0x10, bytes: 2, kind: "segment" },
  { name: "initial_ip", offset: 0x12, bytes: 2 },
  { name: "initial_cs", offset: 0x14, bytes: 2, kind: "segment" },
];

/** The part that all versions of DOS lay out alike. */
export const DRIVE_PARAMETERS: StructureField[] = [
  { name: "drive", offset: 0, bytes: 1 },
  { name: "sector_bytes", offset: 2, bytes: 2 },
  { name: "cluster_mask_and_shift", offset: 4, bytes: 2, isGeometry: true },
  { name: "reserved_sectors", offset: 6, bytes: 2, isGeometry: true },
  { name: "fats", offset: 8, bytes: 1, isGeometry: true },
  { name: "root_entries", offset: 9, bytes: 2, isGeometry: true },
  { name: "first_data_sector", offset: 0x0b, bytes: 2, isGeometry: true },
  { name: "last_cluster", offset: 0x0d, bytes: 2, isGeometry: true },
];

export const DEVICE_PARAMETERS: StructureField[] = [
  { name: "device_type", offset: 1, bytes: 1 },
  { name: "device_attributes", offset: 2, bytes: 2 },
  { name: "sector_bytes", offset: 7, bytes: 2 },
  { name: "cluster_sectors", offset: 9, bytes: 1, isGeometry: true },
  { name: "media", offset: 0x11, bytes: 1, isGeometry: true },
];

export const MEDIA_ID: StructureField[] = [
  { name: "serial", offset: 2, bytes: 4, isGeometry: true },
  { name: "label", offset: 6, bytes: 11, kind: "text", isGeometry: true },
  { name: "file_system", offset: 0x11, bytes: 8, kind: "text", isGeometry: true },
];

export const COUNTRY: StructureField[] = [
  { name: "date_format", offset: 0, bytes: 2 },
  { name: "currency", offset: 2, bytes: 5, kind: "asciiz" },
  { name: "separators", offset: 7, bytes: 8, kind: "text" },
  { name: "formats", offset: 0x0f, bytes: 3, kind: "text" },
  { name: "list_separator", offset: 0x16, bytes: 2, kind: "asciiz" },
];

export const EXTENDED_COUNTRY: StructureField[] = [
  { name: "table_length", offset: 1, bytes: 2 },
  { name: "country_and_code_page", offset: 3, bytes: 4 },
  ...shifted(COUNTRY, 7),
];
