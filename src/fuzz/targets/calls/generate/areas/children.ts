import { functionNumber, type Datum } from "../../case.js";
import type { Random } from "../../../../core/random.js";

/** A program small enough to be written out in a probe. It reports through its exit code. */
export interface Child {
  about: string;
  data: Datum[];
  /** Whether what comes of it depends on its tail, its FCBs or the size of its environment. */
  readsParameters?: boolean;
}

const INT_21 = [0xcd, 0x21];
/** mov ah,4Ch */
const EXIT_WITH_AL = [0xb4, 0x4c, ...INT_21];
/** mov al,ah */
const HIGH_BYTE = [0x88, 0xe0];
/** mov bx,ds; sub ax,bx */
const LESS_PSP = [0x8c, 0xdb, 0x29, 0xd8];
/** Sums CX bytes at SI: mov al,0; L: rol al,1; add al,[si]; inc si; loop L */
const SUM_BYTES = [0xb0, 0, 0xd0, 0xc0, 0x02, 0x04, 0x46, 0xe2, 0xf9];
const PSP_BYTES = [0x00, 0x32, 0x50, 0x5c, 0x5d, 0x65, 0x6c, 0x6d, 0x80, 0x80, 0x81, 0x82, 0x84];
/** Up to the end of the second one's name. */
const PSP_FCBS = { offset: 0x5c, bytes: 0x1c };
const CTRL_C_FUNCTIONS = [0x01, 0x08, 0x08, 0x0a, 0x0b, 0x3f, 0x07];
export const CHILD_FILE = "FILE9";

export function comChild(random: Random): Child {
  const code = random.pick([0, 1, 7, 0x7f, 0x80, 0xff]);
  const [offset, handle, index] = [random.pick(PSP_BYTES), random.pick([5, 5, 6]), random.below(16)];
  return random.weighted<Child>([
    [4, { about: `exits with ${code}`, data: callDos(0x4c00 | code) }],
    [1, { about: "ends by INT 20h", data: [0xb0, 5, 0xcd, 0x20] }],
    [1, { about: "ends by RET", data: [0xb0, 5, 0xc3] }],
    [1, { about: "ends by AH=00h", data: callDos(5) }],
    [
      2,
      reading({
        about: `stays resident with ${code}`,
        data: [0xba, random.pick([2, 0x11, 0x20]), 0, ...callDos(0x3100 | code)],
      }),
    ],
    [1, reading({ about: "stays resident by INT 27h", data: [0xba, random.pick([0, 1]), 2, 0xcd, 0x27] })],
    [6, reading(exitsWith(`byte ${offset} of its PSP`, [0xa0, offset, 0]))],
    [1, reading(exitsWith("AL as it starts", []))],
    [1, reading(exitsWith("AH as it starts", HIGH_BYTE))],
    [1, exitsWith("the low byte of SP", [0x89, 0xe0])],
    [1, reading(exitsWith("the low byte of its size in paragraphs", [0xa1, 2, 0, ...LESS_PSP]))],
    [1, reading(exitsWith("the low byte of its parent's PSP less its own", [0xa1, 0x16, 0, ...LESS_PSP]))],
    [1, exitsWith("the low byte of its DTA's offset", [...callDos(0x2f00), 0x93])],
    [1, exitsWith("the low byte of AH=62h's answer less its PSP", [...callDos(0x6200), 0x93, ...LESS_PSP])],
    [3, reading(exitsWith(`byte ${index} of its environment`, [0x8e, 0x1e, 0x2c, 0, 0xa0, index, 0]))],
    [
      6,
      exitsWith(`AL from seeking handle ${handle} to 3`, [0xbb, handle, 0, 0x31, 0xc9, 0xba, 3, 0, ...callDos(0x4200)]),
    ],
    [1, exitsWith(`0, having closed handle ${handle}`, [0xbb, handle, 0, ...callDos(0x3e00), 0xb0, 0])],
    [
      2,
      exitsWith("0, having taken memory", [0xbb, 0, 0x10, ...callDos(0x4a00), 0xbb, 9, 0, ...callDos(0x4800), 0xb0, 0]),
    ],
    [2, exitsWith("0, having set INT 23h and 24h", [...callDos(0x2523), ...callDos(0x2524), 0xb0, 0])],
    [2, leavesFileOpen()],
    [3, printsToFile(random.pick([0x02, 0x06, 0x09]))],
    [1, repliesToCriticalError(random)],
    [3, abortsAtCtrlC(random.pick(CTRL_C_FUNCTIONS))],
    [2, reading(exitsWith("a checksum of its two FCBs", checksum(PSP_FCBS.offset, PSP_FCBS.bytes)))],
    [2, reading(exitsWith("a checksum of its tail", checksumOfTail()))],
    [2, reading(exitsWith("a checksum of the path after its environment", checksumOfOwnPath()))],
  ]);
}

/** An .EXE of 64 bytes, with one relocation. */
export function exeChild(random: Random): Child {
  const [about, code] = random.pick<[string, number[]]>([
    ["a relocated word less its PSP", LESS_PSP],
    ["SS less its PSP", [0x8c, 0xd0, ...LESS_PSP]],
    ["CS less its PSP", [0x8c, 0xc8, ...LESS_PSP]],
    ["the low byte of SP", [0x89, 0xe0]],
    ["the low byte of its size in paragraphs", [0xa1, 2, 0, ...LESS_PSP]],
  ]);
  const [least, most] = random.pick([
    [0x20, 0xffff],
    [0x20, 0x20],
    [0x20, 0x47],
    [0x20, 0x10],
    [0xf000, 0xffff],
  ]);
  const [bytes, pages, relocations, headerParagraphs, ss, sp, table] = [64, 1, 1, 2, 3, 0x1f0, 0x1c];
  const header = [bytes, pages, relocations, headerParagraphs, least!, most!, ss, sp, 0, 0, 0, table, 0, 1, 0];
  const body = [0xb8, 5, 0, ...code, ...EXIT_WITH_AL];
  return {
    about: `is an .EXE that exits with ${about}`,
    readsParameters: about.includes("size"),
    data: [random.percent(85) ? "MZ" : "ZM", ...header.flatMap(bytesOfWord), ...body, { zeros: 32 - body.length }],
  };
}

/** An .EXE with any number of relocations, and with its stack in the file, so that it can also be loaded high. */
export function relocatedChild(random: Random): Child {
  const relocations = random.pick([0, 1, 2, 2, 40]);
  const [codeBytes, bodyBytes, table] = [16, 0x200, 0x1c];
  const headerParagraphs = Math.ceil((table + 4 * relocations) / 16) + random.pick([0, 0, 32]);
  const bytes = 16 * headerParagraphs + bodyBytes;
  const [least, most] = random.pick([
    [0, 0],
    [0, 1],
    [1, 0xffff],
  ] as const);
  const places = Array.from({ length: relocations }, (_, at) => codeBytes + 2 * at);
  const header = [bytes % 512, Math.ceil(bytes / 512), relocations, headerParagraphs, least, most, 0, bodyBytes];
  const words = [...header, 0, 0, 0, table, 0, ...places.flatMap((place) => [place, 0])];
  // mov ax,[cs:PLACE], or mov ax,cs
  const code = [...(relocations > 0 ? [0x2e, 0xa1, places.at(-1)!, 0] : [0x8c, 0xc8]), ...LESS_PSP, ...EXIT_WITH_AL];
  const padding = { zeros: 16 * headerParagraphs - table - 4 * relocations };
  return reading({
    about: `is an .EXE with ${relocations} relocations that exits with its start less its PSP`,
    data: ["MZ", ...words.flatMap(bytesOfWord), padding, ...code, { zeros: bodyBytes - code.length }],
  });
}

function bytesOfWord(word: number): number[] {
  return [word & 0xff, word >> 8];
}

function reading(child: Child): Child {
  return { ...child, readsParameters: true };
}

function exitsWith(what: string, code: number[]): Child {
  return { about: `exits with ${what}`, data: [...code, ...EXIT_WITH_AL] };
}

/** mov ax,AX; int 21h */
function callDos(ax: number): number[] {
  return [0xb8, ax & 0xff, ax >> 8, ...INT_21];
}

function leavesFileOpen(): Child {
  const code = (name: number): number[] => [
    ...[0xba, name, 1, 0x31, 0xc9, ...callDos(0x3c00)],
    ...[0x93, 0xb1, 5, ...callDos(0x4000), ...EXIT_WITH_AL],
  ];
  return { about: `writes ${CHILD_FILE} and leaves it open`, data: [...code(code(0).length), CHILD_FILE, 0] };
}

/** It prints the name, or a tab. */
function printsToFile(fn: number): Child {
  // xchg ax,bx; inc cx
  const code = (name: number): number[] => [
    ...[0xba, name, 1, 0x31, 0xc9, ...callDos(0x3c00), 0x93, 0x41, ...callDos(0x4600)],
    ...[...(fn === 0x09 ? [] : [0xb2, 9]), ...callDos(fn << 8), 0xb0, 0, ...EXIT_WITH_AL],
  ];
  const about = `redirects its output to ${CHILD_FILE}, and calls AH=${functionNumber(fn)}`;
  return { about, data: [...code(code(0).length), CHILD_FILE, 0, "\t\x1a$"] };
}

/** It opens a file on A:, reads or writes it, and closes it. Its handler always gives one reply, so that is never Retry. */
export function repliesToCriticalError(random: Random): Child {
  const [name, reply] = random.pick([
    ["Abort", 2],
    ["Abort", 2],
    ["Fail", 3],
    ["Ignore", 0],
  ] as const);
  const fn = random.pick([0x3f, 0x40]);
  const handler = [0xb0, reply, 0xcf];
  // xchg ax,bx; mov cx,1; mov dh,2
  const transfer = [0x93, 0xb9, 1, 0, 0xb6, 2, ...callDos(fn << 8), ...callDos(0x3e00)];
  const code = (at: number): number[] => [
    ...[0xba, at, 1, ...callDos(0x2524), 0xba, at + handler.length, 1, ...callDos(0x3d02)],
    // jc over the transfer
    ...[0x72, transfer.length + 2, ...transfer, 0xb0, 0, ...EXIT_WITH_AL],
  ];
  const about = `${fn === 0x3f ? "reads" : "writes"} a file on A:, and replies ${name}`;
  return { about, data: [...code(code(0).length), ...handler, "A:\\FILE1", 0] };
}

/** Its handler is `stc; retf`. The Enter ends the call on a kernel that takes Ctrl-C for a key. */
function abortsAtCtrlC(fn: number): Child {
  const [abort, lineBytes] = [[0xf9, 0xcb], 8];
  // mov cx,KEY; mov ah,5; int 16h
  const type = (key: number): number[] => [0xb9, key, 0, 0xb4, 5, 0xcd, 0x16];
  const code = (handler: number): number[] => [
    ...[0xba, handler, 1, ...callDos(0x2523), ...callDos(0x0c00), ...type(3), ...type(0x0d)],
    ...[0x31, 0xdb, 0xba, handler + abort.length, 1, ...callDos(fn << 8), ...EXIT_WITH_AL],
  ];
  return {
    about: `calls AH=${functionNumber(fn)} at a Ctrl-C, and aborts`,
    data: [...code(code(0).length), ...abort, lineBytes],
  };
}

/** mov si,OFFSET; mov cx,BYTES */
function checksum(offset: number, bytes: number): number[] {
  return [0xbe, offset, 0, 0xb9, bytes, 0, ...SUM_BYTES];
}

/** Sums the tail, with its length and its CR: mov si,80h; mov cl,[si]; mov ch,0; inc cx; inc cx */
function checksumOfTail(): number[] {
  return [0xbe, 0x80, 0, 0x8a, 0x0c, 0xb5, 0, 0x41, 0x41, ...SUM_BYTES];
}

/**
 * Sums the count after the environment, and the part of the path that every child has:
 * mov ds,[2Ch]; mov si,-1; L: inc si; cmp word [si],0; jne L
 */
function checksumOfOwnPath(): number[] {
  const bytes = "\0\0\x01\0C:\\CHILD".length;
  return [0x8e, 0x1e, 0x2c, 0, 0xbe, 0xff, 0xff, 0x46, 0x83, 0x3c, 0, 0x75, 0xfa, 0xb9, bytes, 0, ...SUM_BYTES];
}
