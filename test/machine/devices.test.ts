import { describe, expect, test } from "vitest";
import { testOracle } from "../support/guests.js";
import { portPrograms } from "./port-programs.js";

const { run, wordsOf } = portPrograms(await testOracle());

/** The expected values are QEMU 7.2's. `npm run fidelity` compares many more. */
describe("as in QEMU", () => {
  test("CMOS RAM keeps what is written", async () => {
    const keeps = (index: string, value: string) => `put 70h,${index} / put 71h,${value} / put 70h,${index} / get 71h`;
    expect(await wordsOf(`${keeps("0Fh", "0Ah")} / ${keeps("40h", "5Ah")}`)).toBe("000A 005A");
  });

  test("a word that is written to a byte-wide port goes to that port and the next", async () => {
    expect(await wordsOf("mov ax,5A40h / out 70h,ax / in ax,70h / call print_ax")).toBe("5AFF");
  });

  test("the keyboard controller and the keyboard answer their commands", async () => {
    const controller = ["20h", "0AAh", "0ABh", "0D0h", "0C0h"].map((command) => `put 64h,${command} / get 60h`);
    const keyboard = "put 60h,0EEh / get 60h / put 60h,0F2h / get 60h / get 60h / get 60h";
    const set = "put 60h,0F0h / get 60h / put 60h,0 / get 60h / get 60h";
    const reset = "put 60h,0FFh / get 60h / get 60h / get 64h";
    expect(await wordsOf(`put 21h,2 / ${[...controller, keyboard, set, reset].join(" / ")}`)).toBe(
      "0061 0055 0000 00CD 0080 00EE 00FA 00AB 0041 00FA 00FA 0041 00FA 00AA 001C",
    );
  });

  test("a scan code that is put in the controller's buffer reaches INT 9", async () => {
    expect(await wordsOf("put 64h,0D2h / put 60h,1Eh / bios 16h,0")).toBe("1E61");
  });

  test("DOS writes to PRN and AUX with no critical error", async () => {
    const write = (handle: number) => `mov bx,${handle} / mov cx,1 / bios 21h,4000h,100h`;
    expect(await wordsOf(`${write(4)} / ${write(3)}`)).toBe("0001 0001");
  });

  test("the printer is ready and takes a byte", async () => {
    const calls = "bios 17h,100h / bios 17h,200h / bios 17h,41h / bios 17h,200h";
    expect(await wordsOf(`${calls} / get 378h / get 379h / get 37Ah`)).toBe("9000 9000 5041 9000 0041 00D8 00CC");
  });

  test("COM1's modem lines are up, and its loopback mode works", async () => {
    const calls = "bios 14h,0E3h / bios 14h,141h / get 3FCh";
    const loopback = "put 3FCh,1Fh / get 3FEh,0F0h / put 3F8h,41h / get 3FDh,1 / get 3F8h";
    expect(await wordsOf(`${calls} / ${loopback}`)).toBe("60B0 6041 0008 00F0 0001 0041");
  });

  test("the interrupt controller can be polled", async () => {
    const request = "cli / put 64h,0D2h / put 60h,0";
    expect(await wordsOf(`${request} / put 20h,0Ch / get 20h / put 20h,0Bh / get 20h`)).toBe("0081 0002");
  });

  test("the real-time clock's update sets its flags and carries into a new century", async () => {
    const registers = { "0Ah": "70h", 9: "99h", 8: "12h", 7: "31h", 4: "23h", 2: "59h", 0: "59h", 1: 0, 3: 0, 5: 0 };
    const set = Object.entries(registers).map(([index, value]) => `put 70h,${index} / put 71h,${value}`);
    const start = "put 70h,0Ch / in al,71h / put 70h,0Ah / put 71h,20h / idle 6000000";
    const read = ["0Ch", "32h", 9, 8, 7, 6, 4].map((index) => `put 70h,${index} / get 71h`);
    expect(await wordsOf([...set, start, ...read].join(" / "))).toBe("0030 0020 0000 0001 0001 0007 0000");
  });

  test("the VGA's registers read as they were written", async () => {
    const start = "put 3D4h,0Ch / put 3D5h,12h / get 3D5h";
    expect(await wordsOf(`put 3D4h,7 / get 3D5h / put 3C4h,0 / get 3C5h / ${start}`)).toBe("001F 0003 0012");
  });
});

/** QEMU differs in each of these. The expected values are from Intel's and National's data sheets. */
describe("as in the data sheets", () => {
  const status = "put 43h,0E8h / get 42h";
  // The count, 4,096 clocks, is about 34,000 instructions.
  const load = (control: string) => `cli / put 61h,0 / put 43h,${control} / put 42h,0,10h`;

  test.each([
    ["0: OUT is low until the count ends", "0B0h", "0030 0030 00B0"],
    ["1: the gate starts a low pulse", "0B2h", "00F2 0032 00B2"],
    ["2: OUT is high but for one clock", "0B4h", "00B4 00B4 00B4"],
    ["4: OUT is high but for one clock", "0B8h", "00B8 00B8 00B8"],
    ["5: the count is loaded when the gate rises", "0BAh", "00FA 00BA 00BA"],
    ["7 is mode 3", "0BEh", "00BE 003E 00BE"],
  ])("the timer's mode %s", async (_, control, statuses) => {
    const later = (instructions: number) => `idle ${instructions} / ${status}`;
    expect(await wordsOf(`${load(control)} / ${status} / put 61h,1 / ${later(20_000)} / ${later(20_000)}`)).toBe(
      statuses,
    );
  });

  test("a low gate holds the count, which can be in BCD", async () => {
    const high = "put 43h,80h / in al,42h / get 42h";
    expect(await wordsOf(`${load("0B1h")} / idle 9000 / ${high} / put 61h,1 / idle 1200 / ${high}`)).toBe("0010 0008");
  });

  test("a timer that is too fast to be delivered gives no caveat while its interrupt is masked", async () => {
    const fast = "put 21h,1 / put 43h,34h / put 40h,2,0 / idle 999 / get 20h,1";
    expect(await wordsOf(`${fast} / put 43h,34h / put 40h,0,0 / put 21h,0`)).toBe("0001");
  });

  test("a rate generator takes a new count at the end of its period", async () => {
    const high = "put 43h,80h / in al,42h / get 42h,0F0h";
    const change = `put 61h,1 / idle 1000 / put 42h,0,80h / ${high} / ${status} / idle 40000 / ${high} / ${status}`;
    expect(await wordsOf(`${load("0B4h")} / ${change}`)).toBe("0000 00F4 0070 00B4");
  });

  test("COM1 flags the modem lines that change in loopback mode, until they are read", async () => {
    expect(await wordsOf("put 3FCh,10h / get 3FEh / get 3FEh")).toBe("000B 0000");
  });

  test("COM1 receives its own break in loopback mode as a zero, and flags it once", async () => {
    const receive = "put 3FCh,10h / put 3FBh,43h / put 3FBh,3";
    expect(await wordsOf(`${receive} / get 3FDh,11h / get 3FDh,11h / get 3F8h`)).toBe("0011 0001 0000");
  });

  test("COM1 cuts a byte to its word length", async () => {
    expect(await wordsOf("put 3FCh,10h / put 3FBh,2 / put 3F8h,0C1h / get 3F8h")).toBe("0041");
  });
});

describe("a shortcut has the BIOS's side effects", () => {
  test.each([
    ["a poll of the keyboard", "mov ah,1 / int 16h"],
    ["a read of a floppy", "mov ax,0201h / mov bx,8000h / mov cx,1 / xor dx,dx / int 13h"],
    ["a read of the disk", "mov ax,0201h / mov bx,8000h / mov cx,1 / mov dx,80h / int 13h"],
  ])("%s lets the timer in, though its caller has interrupts off", async (_, call) => {
    const ticks = "mov ax,[fs:6Ch]";
    const before = `push 40h / pop fs / cli / ${ticks} / push ax / idle 600000`;
    expect(await wordsOf(`${before} / ${call} / ${ticks} / pop bx / sub ax,bx / call print_ax`)).toBe("0001");
  });

  test("a poll of the keyboard brings its lights up to date", async () => {
    const poll = "push 40h / pop fs / or byte [fs:17h],40h / mov ah,1 / int 16h";
    expect(await wordsOf(`${poll} / movzx ax,byte [fs:97h] / call print_ax`)).toBe("0004");
  });
});

test.each([
  ["pic-mode", "cli / put 20h,19h / put 21h,8,4,1"],
  ["pic-mode", "cli / put 20h,11h / put 21h,8,4,0"],
  ["pic-mode", "cli / put 20h,11h / put 21h,8,0,1"],
  ["rtc-mode", "put 70h,0Ah / put 71h,06h"],
  [
    "rtc-mode",
    "mov cx,1992h / bios 1Ah,500h,0426h / mov cx,0159h / bios 1Ah,300h,5901h / idle 11000000 / bios 1Ah,200h",
  ],
  ["keyboard-command", "put 64h,0ACh"],
  ["keyboard-command", "put 60h,0F0h,3"],
  ["fast-timer", "put 43h,34h / put 40h,2,0 / idle 999 / put 43h,34h / put 40h,0,0"],
  ["dma", "put 8,1"],
  ["floppy-controller", "put 3F5h,42h"],
  ["ide-command", "put 1F7h,0EFh"],
])("the caveat %s comes with: %s", async (code, instructions) => {
  expect((await run(instructions)).caveats).toEqual([{ code, message: expect.stringMatching(/^[A-Z].+\.$/) }]);
});
