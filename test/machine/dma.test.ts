import { expect, test } from "vitest";
import { testOracle } from "../support/guests.js";
import { portPrograms } from "./port-programs.js";

// The expected values are from Intel's data sheet of the 8237A.
const { wordsOf } = portPrograms(await testOracle());

/** Channel 1, for four bytes at 7000:0010. */
const setUp = (mode: string): string => `put 0Ch,0 / put 0Bh,${mode} / put 2,10h,0 / put 83h,7 / put 3,3,0`;
const REQUEST = "put 9,5";
const PROGRESS = "get 2 / get 2 / get 3 / get 3";

test("the status of both chips is 0 while nothing is asked of them", async () => {
  expect(await wordsOf("in al,8 / get 8 / get 0D0h / get 0Dh")).toBe("0000 0000 0000");
});

test("a request in block mode runs to the end of its count, which the status shows once", async () => {
  const program = `${setUp("81h")} / put 0Ah,1 / ${REQUEST} / get 8,22h / get 8,22h / ${PROGRESS} / get 0Fh,2`;
  expect(await wordsOf(program)).toBe("0002 0000 0014 0000 00FF 00FF 0002");
});

test("a write with no device behind it fills memory with FFh, downwards if the mode says so", async () => {
  const words = ["0Ch", "0Eh", "10h"].map((offset) => `mov ax,[es:${offset}] / call print_ax`).join(" / ");
  const clear = "push 7000h / pop es / xor di,di / xor ax,ax / mov cx,20h / rep stosb";
  expect(await wordsOf(`${clear} / ${setUp("0A5h")} / ${REQUEST} / ${words}`)).toBe("FF00 FFFF 00FF");
});

test("a channel that initializes itself begins again, and stays unmasked", async () => {
  expect(await wordsOf(`${setUp("91h")} / put 0Ah,1 / ${REQUEST} / ${PROGRESS} / get 0Fh,2`)).toBe(
    "0010 0000 0003 0000 0000",
  );
});

test("a request waits while the command register has the chip off, and a master clear drops it", async () => {
  const waits = `${setUp("81h")} / put 8,4 / ${REQUEST} / get 8,22h`;
  expect(await wordsOf(`${waits} / put 8,0 / get 8,22h`)).toBe("0020 0002");
  expect(await wordsOf(`${waits} / put 0Dh,0 / get 8 / get 0Fh,0Fh`)).toBe("0020 0000 000F");
});

test("each chip has a flip-flop of its own", async () => {
  expect(await wordsOf("put 0Ch,0 / put 0D8h,0 / put 2,1 / put 0C4h,3,4 / put 2,2 / get 2 / get 2 / get 0C4h")).toBe(
    "0001 0002 0003",
  );
});

test("channel 2 shows a transfer of INT 13h", async () => {
  const read = "push 7000h / pop es / mov ax,0202h / mov bx,100h / mov cx,1 / xor dx,dx / int 13h";
  const look = "get 8 / put 0Ch,0 / get 4 / get 4 / get 5 / get 5 / get 81h";
  expect(await wordsOf(`${read} / ${look}`, { drives: { A: { size: "1.44M" } } })).toBe(
    "0004 0000 0005 00FF 00FF 0007",
  );
});
