import { expect, test } from "vitest";
import type { Request } from "../../src/contract/request.js";
import { testOracle } from "../support/guests.js";
import { portPrograms } from "./port-programs.js";

// The expected values are from Intel's data sheet of the 82077AA.
const programs = portPrograms(await testOracle());

/** `result` prints all the bytes of one, and `await_irq` waits for the BIOS's handler of IRQ 6. */
const ROUTINES = `
        jmp start
result: mov dx, 3F4h
        in al, dx
        and al, 0D0h
        cmp al, 0D0h
        jne .done
        get 3F5h
        jmp result
.done:  ret
await_irq: btr word [fs:3Eh], 7
        jnc await_irq
        ret
start:  push 40h
        pop fs
        push 7000h
        pop es
        and byte [fs:3Eh], 7Fh`;
const FLOPPY = { size: "1.44M" };
const MOTOR = "put 3F2h,1Ch / put 3F7h,0";
const [READ, WRITE] = ["46h", "4Ah"];

const control = (bytes: string): string => `put 3F5h,${bytes} / call result`;
const operate = (bytes: string): string => `put 3F5h,${bytes} / call await_irq / call result`;
const seek = (cylinder: number): string => `put 3F5h,0Fh,0,${cylinder} / call await_irq / ${control("8")}`;
const dma = (mode: string, bytes: number): string =>
  `put 0Ah,6 / put 0Ch,0 / put 0Bh,${mode} / put 4,0,0 / put 81h,7 / put 5,${(bytes - 1) & 0xff},${(bytes - 1) >> 8} / put 0Ah,2`;
const word = (offset: number): string => `mov ax,[es:${offset}] / call print_ax`;

async function bytesOf(instructions: string, A: NonNullable<Request["drives"]>["A"] = FLOPPY): Promise<string> {
  const words = await programs.wordsOf(`${ROUTINES} / ${instructions}`, { drives: { A } });
  return words.replaceAll(/\b00(?=\w\w)/g, "");
}

test("after a reset each of four drives has an interrupt to sense, and then there is none", async () => {
  const senses = Array(5).fill(control("8")).join(" / ");
  expect(await bytesOf(`put 3F2h,8 / get 3F4h / put 3F2h,0Ch / call await_irq / ${senses} / ${control("10h")}`)).toBe(
    "00 C0 00 C1 00 C2 00 C3 00 80 90",
  );
});

test("a seek moves the head off track 0, and a recalibration brings it back", async () => {
  const recalibrate = `put 3F5h,7,0 / call await_irq / ${control("8")}`;
  expect(await bytesOf(`${MOTOR} / ${seek(5)} / ${control("4,0")} / ${recalibrate} / ${control("4,4")}`)).toBe(
    "20 05 28 20 00 3C",
  );
});

test.each([
  ["ends with the count of DMA", 512, "46h,0,0,0,1,2,18", "00 00 00 00 00 02 02"],
  ["goes on to side 1", 1024, "0C6h,0,0,0,18,2,18", "04 00 00 00 01 02 02"],
  ["names the next cylinder after the last sector", 512, "0C6h,4,0,1,18,2,18", "04 00 00 01 00 01 02"],
  ["fails at the end of the track", 1024, "46h,0,0,0,18,2,18", "40 80 00 01 00 01 02"],
  ["finds no sector 19", 512, "46h,0,0,0,19,2,19", "40 04 00 00 00 13 02"],
  ["finds no other cylinder than the head's", 512, "46h,0,3,0,1,2,18", "40 04 10 03 00 01 02"],
])("a read %s", async (_, bytes, command, result) => {
  expect(await bytesOf(`${MOTOR} / ${dma(READ, bytes)} / ${operate(`${command},1Bh,0FFh`)}`)).toBe(result);
});

const FIRST_SECTOR = "0,0,0,1,2,1,1Bh,0FFh";
test.each([
  ["another data rate", `${dma(READ, 512)} / put 3F7h,2`, "46h", FLOPPY, "40 01 00"],
  ["a masked channel", "put 0Ah,6", "46h", FLOPPY, "40 10 00"],
  ["a bad sector", dma(READ, 512), "46h", { ...FLOPPY, badSectors: [0] }, "40 20 20"],
  ["write protection", dma(WRITE, 512), "45h", { ...FLOPPY, readOnly: true }, "40 02 00"],
])("a transfer reports %s", async (_, prepare, opcode, disk, status) => {
  expect(await bytesOf(`${MOTOR} / ${prepare} / ${operate(`${opcode},${FIRST_SECTOR}`)}`, disk)).toBe(
    `${status} 00 00 01 02`,
  );
});

test("a read waits for as long as the motor is off", async () => {
  const waits = `put 3F2h,0Ch / put 3F7h,0 / ${dma(READ, 512)} / put 3F5h,46h,${FIRST_SECTOR} / idle 100000 / get 3F4h`;
  expect(await bytesOf(`${waits} / ${MOTOR} / call await_irq / ${word(510)}`)).toBe("10 AA55");
});

test("INT 13h reads what the controller has formatted and written", async () => {
  const ids = "mov dword [es:0],02410002h / mov dword [es:4],02420002h";
  const format = `${ids} / ${dma(WRITE, 8)} / ${operate("4Dh,0,2,2,54h,0E5h")}`;
  const write = `mov word [es:0],1234h / ${dma(WRITE, 512)} / ${operate("45h,0,2,0,42h,2,42h,1Bh,0FFh")}`;
  const read = `mov ax,0202h / xor bx,bx / mov cx,0241h / xor dx,dx / int 13h / ${word(0)} / ${word(512)}`;
  expect(await bytesOf(`${MOTOR} / ${seek(2)} / ${format} / ${write} / ${read}`)).toMatch(
    /^20 02 00 00 00( \w\w){4} 00 00 00 03 00 01 02 E5E5 1234$/,
  );
});

test("READ ID finds the head where INT 13h left it", async () => {
  const read = "mov ax,0201h / xor bx,bx / mov cx,0701h / xor dx,dx / int 13h";
  expect(await bytesOf(`${read} / ${operate("4Ah,4")}`)).toMatch(/^04 00 00 07 01 \w\w 02$/);
});

test("without DMA the bytes pass through the data port, and the transfer ends with the track", async () => {
  const pass = (opcode: string, move: string): string =>
    `put 3F5h,${opcode},${FIRST_SECTOR} / call await_irq / get 3F4h / inc dx / mov cx,512 / ${move} / call result`;
  const write = pass("45h", "mov si,100h / rep outsb");
  const read = pass("46h", "xor di,di / rep insb");
  const compare = "mov ax,[es:300] / sub ax,[100h+300] / call print_ax";
  expect(await bytesOf(`${MOTOR} / put 3F5h,3,0DFh,3 / ${write} / call await_irq / ${read} / ${compare}`)).toBe(
    "B0 40 80 00 01 00 01 02 F0 40 80 00 01 00 01 02 00",
  );
});
