import type { Member } from "./member.js";

/** Offsets in a program segment prefix. */
export const PSP = {
  memoryTop: 0x02,
  call5: 0x05,
  terminateAddress: 0x0a,
  ctrlC: 0x0e,
  criticalError: 0x12,
  parent: 0x16,
  handles: 0x18,
  environment: 0x2c,
  handleCount: 0x32,
  handleTable: 0x34,
  dosCall: 0x50,
  fcbs: [0x5c, 0x6c],
  tail: 0x80,
  bytes: 0x100,
} as const;

/** INT 20h, with which every PSP begins. */
export const PSP_SIGNATURE = 0x20cd;
export const HANDLES_IN_PSP = 20;
export const CLOSED_HANDLE = 0xff;

export const PSP_MEMBERS: Member[] = [
  { name: "int_20h", offset: 0, bytes: 2 },
  { name: "parent", offset: PSP.parent, bytes: 2, kind: "segment" },
  { name: "handle_count", offset: PSP.handleCount, bytes: 2 },
  { name: "dispatcher", offset: PSP.dosCall, bytes: 3, kind: "text" },
];

/** All its other fields. Of an address in DOS or in the shell, only that it is none of the program's counts. */
export const PSP_DETAILS: Member[] = [
  { name: "memory_top", offset: PSP.memoryTop, bytes: 2, kind: "segment" },
  { name: "call_opcode", offset: PSP.call5, bytes: 1 },
  { name: "segment_bytes", offset: PSP.call5 + 1, bytes: 2 },
  { name: "terminate_segment", offset: PSP.terminateAddress + 2, bytes: 2, kind: "segment" },
  { name: "ctrl_c_segment", offset: PSP.ctrlC + 2, bytes: 2, kind: "segment" },
  { name: "critical_error_segment", offset: PSP.criticalError + 2, bytes: 2, kind: "segment" },
  { name: "handles", offset: PSP.handles, bytes: HANDLES_IN_PSP, kind: "text" },
  { name: "environment", offset: PSP.environment, bytes: 2, kind: "segment" },
  { name: "handle_table_offset", offset: PSP.handleTable, bytes: 2 },
  { name: "handle_table_segment", offset: PSP.handleTable + 2, bytes: 2, kind: "segment" },
  { name: "previous_psp_offset", offset: 0x38, bytes: 2 },
  { name: "previous_psp", offset: 0x3a, bytes: 2, kind: "segment" },
  { name: "version", offset: 0x40, bytes: 2 },
  { name: "first_fcb", offset: PSP.fcbs[0], bytes: 12, kind: "text" },
  { name: "second_fcb", offset: PSP.fcbs[1], bytes: 12, kind: "text" },
  { name: "tail", offset: PSP.tail, bytes: 2, kind: "text" },
];

/** Where DOS notes the stack of a process's last call. */
export const PSP_STACK: Member = { name: "stack_segment", offset: 0x30, bytes: 2, kind: "segment" };

/** What AX=4B01h adds to its parameter block. */
export const LOADED_PROGRAM: Member[] = [
  { name: "initial_sp", offset: 0x0e, bytes: 2 },
  { name: "initial_ss", offset: 0x10, bytes: 2, kind: "segment" },
  { name: "initial_ip", offset: 0x12, bytes: 2 },
  { name: "initial_cs", offset: 0x14, bytes: 2, kind: "segment" },
];
