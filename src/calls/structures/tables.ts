// DOS's own tables, as Ralf Brown's Interrupt List gives them under AH=52h and AX=5D06h for DOS 3.1 to 6.
import type { Member } from "./member.js";

/** Offsets from where AH=52h points. */
// prettier-ignore
export const LISTS = { retries: -12, firstMcb: -2, firstDpb: 0, clock: 8, console: 0x0c, nul: 0x22 } as const;

export const LIST_OF_LISTS: Member[] = [
  { name: "largest_sector", offset: 0x10, bytes: 2 },
  { name: "block_devices", offset: 0x20, bytes: 1 },
  { name: "last_drive", offset: 0x21, bytes: 1 },
  { name: "joined_drives", offset: 0x34, bytes: 1 },
];

export const SHARING_RETRIES: Member[] = [
  { name: "retry_count", offset: 0, bytes: 2 },
  { name: "retry_delay", offset: 2, bytes: 2 },
];

/** Of the attributes, those that say what a character device is. The others say what its driver can do. */
export const DEVICE_HEADER: Member[] = [
  { name: "device_name", offset: 0x0a, bytes: 8, kind: "text" },
  { name: "device_attributes", offset: 4, bytes: 2, mask: 0x800f },
];

/** The offset in an SFT of the pointer to a device's header, or to a file's DPB. */
export const SFT_DEVICE = 7;

export const SFT_OF_DEVICE: Member[] = [
  { name: "sft_handles", offset: 0, bytes: 2 },
  { name: "sft_mode", offset: 2, bytes: 2 },
  { name: "sft_information", offset: 5, bytes: 2, mask: 0x90ff },
  { name: "sft_name", offset: 0x20, bytes: 11, kind: "text" },
  { name: "sft_owner", offset: 0x31, bytes: 2, kind: "segment" },
];

export const SFT_OF_FILE: Member[] = [
  ...SFT_OF_DEVICE,
  { name: "sft_attributes", offset: 4, bytes: 1 },
  { name: "sft_keeps_time", offset: 6, bytes: 1, mask: 0x40 },
  { name: "sft_time", offset: 0x0d, bytes: 2, kind: { timeOfDateAt: 0x0f } },
  { name: "sft_date", offset: 0x0f, bytes: 2, kind: "date" },
  { name: "sft_size", offset: 0x11, bytes: 4 },
  { name: "sft_position", offset: 0x15, bytes: 4 },
];

export const CDS_FLAGS: Member = { name: "cds_flags", offset: 0x43, bytes: 2, mask: 0xf000 };

export const CDS: Member[] = [
  { name: "cds_path", offset: 0, bytes: 0x43, kind: "asciiz" },
  CDS_FLAGS,
  { name: "cds_root_length", offset: 0x4f, bytes: 2 },
];

/** What follows the size of a FAT in a DPB. */
export const DPB_TAIL: Member[] = [
  { name: "first_directory_sector", offset: 0, bytes: 2, isGeometry: true },
  { name: "media", offset: 6, bytes: 1, isGeometry: true },
  { name: "is_unused", offset: 7, bytes: 1 },
];

/** The start of the swappable data area, which DR DOS has too. */
export const SWAPPABLE_DATA: Member[] = [
  { name: "sda_error_mode", offset: 0, bytes: 1 },
  { name: "sda_in_dos", offset: 1, bytes: 1 },
  { name: "sda_dta_segment", offset: 0x0e, bytes: 2, kind: "segment" },
  { name: "sda_psp", offset: 0x10, bytes: 2, kind: "segment" },
  { name: "sda_drive", offset: 0x16, bytes: 1 },
  { name: "sda_break", offset: 0x17, bytes: 1 },
];

export const LAST_ERROR: Member[] = [
  { name: "sda_locus", offset: 3, bytes: 1 },
  { name: "sda_error", offset: 4, bytes: 2 },
  { name: "sda_action", offset: 6, bytes: 1 },
  { name: "sda_class", offset: 7, bytes: 1 },
];

/** What programs read at segment 40h, and DOS has no cause to change. */
export const BIOS_DATA: Member[] = [
  { name: "bios_ports", offset: 0, bytes: 14, kind: "text" },
  { name: "bios_equipment", offset: 0x10, bytes: 2 },
  { name: "bios_memory", offset: 0x13, bytes: 2 },
  { name: "bios_shift_keys", offset: 0x17, bytes: 2 },
  { name: "bios_video_mode", offset: 0x49, bytes: 3 },
  { name: "bios_video_port", offset: 0x63, bytes: 2 },
  { name: "bios_hard_disks", offset: 0x75, bytes: 1 },
  { name: "bios_key_buffer", offset: 0x80, bytes: 4 },
  { name: "bios_rows", offset: 0x84, bytes: 1 },
  { name: "bios_area_for_programs", offset: 0xf0, bytes: 16, kind: "text" },
];
