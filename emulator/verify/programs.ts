import { START, type Contents } from "./bare-processor.js";

const dwords = (...values: number[]): Buffer => Buffer.from(Uint32Array.from(values).buffer);

export const PAGE = {
  directory: 0x21000,
  table: 0x22000,
  readOnly: 0x9000,
  video: 0xa0000,
  loop: 0x4000,
  loopInRam: 0x34000,
};

/** Leaves a value of its own in each register, and halts. */
export const IN_REAL_MODE: Contents = {
  [START]: [
    ["66 b8 44332211", "mov eax, 11223344h"],
    ["0f 23 f0", "mov dr6, eax"],
    ["66 bb 00045500", "mov ebx, 550400h"],
    ["0f 23 fb", "mov dr7, ebx"],
    ["bb 3412", "mov bx, 1234h"],
    ["8e c3", "mov es, bx"],
    ["0f 01 1e 0006", "lidt [600h]"],
    ["0f 01 16 0806", "lgdt [608h]"],
    ["66 d9 26 1006", "o32 fldenv [610h]"],
    ["db 2e 3006", "fld tword [630h]"],
    ["d9 16 4006", "fst dword [640h]"],
    ["fd", "std"],
    ["2d 0101", "sub ax, 101h"],
    ["f4", "hlt"],
  ],
  0x600: dwords(0x56780123, 0x04, 0x67890456, 0x05),
  // Round up, with the top of the stack at 6 and only register 0 full; then the four pointers and the opcode.
  0x610: dwords(0x0b7f, 0x7004, 0xfffc, 0x0a0b0c0d, 0x05672468, 0x1a1b1c1d, 0x1357),
  0x630: dwords(0x31415926, 0xa7182818, 0x4000),
};
export const HALTS_AT = START + 0x32;

/** Turns paging on, touches a page of each kind, and spins at privilege level 3 in 32-bit code. */
export const IN_USER_MODE: Contents = {
  [START]: [
    ["0f 01 16 0006", "lgdt [600h]"],
    ["66 b8 00100200", "mov eax, 21000h"],
    ["0f 22 d8", "mov cr3, eax"],
    ["66 b8 00060000", "mov eax, 600h"],
    ["0f 22 e0", "mov cr4, eax"],
    ["66 b8 11000180", "mov eax, 80010011h"],
    ["0f 22 c0", "mov cr0, eax"],
    ["ea 0071 0800", "jmp 8:7100h"],
  ],
  [START + 0x100]: [
    ["b0 28", "mov al, 28h"],
    ["0f 00 d8", "ltr ax"],
    ["a1 00900000", "mov eax, [9000h]"],
    ["a1 00000a00", "mov eax, [0A0000h]"],
    ["6a 00 0f a1", "push 0, pop fs"],
    ["6a 23 07", "push 23h, pop es"],
    ["6a 23 6a 00", "push 23h, push 0: the stack"],
    ["6a 00 6a 1b", "push 0, push 1Bh: the flags and CS"],
    ["68 00300000", "push 3000h"],
    ["cf", "iret"],
  ],
  [PAGE.loopInRam]: [
    ["40", "inc eax"],
    ["eb fd", "jmp $ - 1"],
  ],
  0x600: dwords(0x0608002f, 0),
  // Null; 32-bit code; none; user code at 1000h; user data of ABCDEh bytes; a 32-bit TSS.
  0x608: dwords(0, 0, 0xffff, 0xcf9b00, 0, 0, 0x1000ffff, 0xcffb00, 0xbcde, 0x4af300, 0x67, 0x8900),
  [PAGE.directory]: dwords(PAGE.table | 7),
  [PAGE.table]: dwords(...Array.from({ length: 256 }, (_, page) => pageEntry(page << 12))),
};

function pageEntry(address: number): number {
  if (address === PAGE.readOnly) return address | 1;
  return (address === PAGE.loop ? PAGE.loopInRam : address) | 7;
}

/** A hot loop that reads the word at SI. */
export const ACROSS_THE_LIMIT: Contents = {
  [START]: [["ea 0100 0010", "jmp 1000h:1"]],
  0x10001: [
    ["8b 04", "mov ax, [si]"],
    ["eb fc", "jmp $ - 2"],
  ],
};
