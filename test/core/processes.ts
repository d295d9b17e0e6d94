import { expect, test } from "vitest";
import { com, exact, exitsWith, probe } from "../support/guests.js";
import type { Ask } from "./index.js";

/** Hooks INT 29h with `handler`, which can go on to the old one with `jmp far [cs:old]`, while it prints "ab". */
const behindFastConsole = (handler: string) =>
  com(
    "mov ax,3529h / int 21h / mov [old],bx / mov [old+2],es / mov ax,2529h / mov dx,h / int 21h / " +
      "mov al,'a' / int 29h / mov ah,2 / mov dl,'b' / int 21h / lds dx,[old] / mov ax,2529h / int 21h / " +
      `mov al,'.' / int 29h / ret / old: dd 0 / h: ${handler}`,
  );

/** Puts `h` in front of INT 21h, and the handler that was there in `old`. */
const HOOK_DOS = "mov ax,3521h / int 21h / mov [old],bx / mov [old+2],es / mov ax,2521h / mov dx,h / int 21h";

/** What must hold under any shell. */
export function processTests(ask: Ask): void {
  test.each([
    ["AH=4Ch", "mov ax,4C07h / int 21h", 7, "normal"],
    ["AH=00h", "mov ax,0007h / int 21h", 0, "normal"],
    ["INT 20h", "mov al,7 / int 20h", 0, "normal"],
    ["AH=31h", "mov ax,3109h / mov dx,20h / int 21h", 9, "resident"],
    ["INT 27h", "mov dx,200h / int 27h", 0, "resident"],
    ["PUSHF and a far CALL", "push 0 / pop ds / mov ax,4C05h / pushf / call far [84h]", 5, "normal"],
  ])("a program that ends by %s has its exit", async (_, instructions, exitCode, termination) => {
    expect(await ask({ source: com(instructions) })).toMatchObject({ exitCode, steps: [{ exitCode, termination }] });
  });

  test("each line has its own program's exit, and the trace has none of the shell's calls", async () => {
    const files = { "X7.COM": exitsWith(7), "X9.COM": exitsWith(9) };
    const { steps, trace } = await ask({ files, commands: ["X7", "VER", "X9"], trace: true });
    expect(steps.map((step) => step.exitCode)).toEqual([7, null, 9]);
    expect(trace?.map((call) => [call.step, call.function])).toEqual([
      [0, "4Ch"],
      [2, "4Ch"],
    ]);
  });

  test("an exit code that a resident program changes is the one that DOS was given", async () => {
    const source = com(
      `${HOOK_DOS} / mov dx,20h / mov ax,3100h / int 21h / old: dd 0 / h: cmp ah,4Ch / jne o / mov al,42 / o: jmp far [cs:old]`,
    );
    const { steps } = await ask({ files: { "H.COM": { source }, "X7.COM": exitsWith(7) }, commands: ["H", "X7"] });
    expect(steps.map((step) => step.exitCode)).toEqual([0, 42]);
  });

  test.each([
    ["a jump", "jmp far [cs:old]"],
    ["a call", "pushf / call far [cs:old] / retf 2"],
  ])("the trace has a call past a hook of INT 21h, and each that it passes on by %s, once", async (_, handler) => {
    const source = com(
      `${HOOK_DOS} / mov ah,19h / pushf / call far [old] / mov ah,54h / int 21h / ` +
        `lds dx,[old] / mov ax,2521h / int 21h / ret / old: dd 0 / h: ${handler}`,
    );
    const { trace } = await ask({ source, trace: true });
    expect(trace?.map((call) => call.function)).toEqual(["35h", "25h", "19h", "54h", "25h"]);
  });

  test("commands run before a program, which sees what they did", async () => {
    const source = probe(`dos 4300h, dx="MADE" / finish 3`);
    const { steps, trace } = await ask({ commands: ["MD MADE"], source, trace: true });
    expect(steps.map((step) => [step.command, step.exitCode])).toEqual([
      ["MD MADE", null],
      ["PROBE.COM", 3],
    ]);
    expect(trace?.find((call) => call.function === "4300h")?.result).not.toMatch(/error/);
  });

  test("a step gives its two streams apart", async () => {
    const write = (handle: number) => `mov ah,40h / mov bx,${handle} / mov cx,1 / mov dx,t+${handle} / int 21h`;
    const { steps } = await ask({ source: com(`${write(1)} / ${write(2)} / ${write(1)} / ret / t: db " oe"`) });
    expect(steps).toMatchObject([{ output: "oeo", stdout: "oo", stderr: "e" }]);
  });

  test.each([
    ["drops them", "iret", "."],
    ["passes them on", "jmp far [cs:old]", "ab."],
    ["changes them", "push ax / and al,0DFh / pushf / call far [cs:old] / pop ax / iret", "AB."],
    [
      "calls INT 29h for others",
      "cmp al,'a' / jb o / push ax / sub al,20h / int 29h / pop ax / iret / o: jmp far [cs:old]",
      "AB.",
    ],
    ["prints them by teletype", "pusha / mov ah,0Eh / xor bx,bx / int 10h / popa / iret", "ab."],
    ["draws them itself", "push ds / push 0B800h / pop ds / mov [0],al / pop ds / iret", "ab."],
  ])("characters behind a hook of INT 29h that %s are output as they come out", async (_, handler, output) => {
    expect((await ask({ source: behindFastConsole(handler) })).output).toBe(output);
  });

  test.each([
    ["drops", "iret", "."],
    ["passes on", "jmp far [cs:old]", "ab."],
  ])("what a hook of INT 10h %s is output only if it gets through", async (_, handler, output) => {
    const source = behindFastConsole(handler).replaceAll(/([23]5)29h/g, "$110h");
    expect((await ask({ source })).output).toBe(output);
  });

  test.each([
    ["AH=0Ah", "mov ah,0Ah / mov dx,b / int 21h / mov al,[b+1] / mov ah,4Ch / int 21h / b: db 200,0"],
    ["AH=3Fh", "mov ah,3Fh / xor bx,bx / mov cx,104 / mov dx,b / int 21h / mov ah,4Ch / int 21h / b:"],
    ["AH=01h", "mov bl,-1 / l: inc bl / mov ah,1 / int 21h / cmp al,13 / jne l / mov al,bl / mov ah,4Ch / int 21h"],
  ])("a program that reads a file by %s, and echoes to NUL, is not waiting", async (_, instructions) => {
    const files = { "L.TXT": `${"abcd".repeat(26)}\n` };
    const transcript = await ask({ source: com(instructions), args: "< L.TXT > NUL", files });
    expect(transcript).toMatchObject({ outcome: "completed", exitCode: 104 });
  });

  test("a program that opens CON and reads it is waiting, though its input is a file", async () => {
    const source = probe(`must 3D00h, dx="CON" / mov bx,ax / dos 3Fh, cx=1, dx=8000h`);
    expect((await ask({ source, args: "< L.TXT", files: { "L.TXT": "a\n" } })).outcome).toBe("waiting-for-input");
  });

  const stuffsKeyAtTick = (tick: number) =>
    "mov ax,251Ch / mov dx,h / int 21h / READ / push ax / mov ax,251Ch / push 0F000h / pop ds / mov dx,0FF53h / int 21h / " +
    `pop ax / mov ah,4Ch / int 21h / n: db 0 / h: inc byte [cs:n] / cmp byte [cs:n],${tick} / jne e / ` +
    "pusha / mov ah,5 / mov cx,256Bh / int 16h / popa / e: iret";

  test.each([
    ["the BIOS", "mov ah,0 / int 16h"],
    ["DOS", "mov ah,8 / int 21h"],
  ])("a read through %s waits only if the guest's own timer handler gives it no key in time", async (_, read) => {
    const run = (tick: number) => ask({ source: com(stuffsKeyAtTick(tick).replace("READ", read)), timeLimitMs: 400 });
    expect(await run(3)).toMatchObject({ outcome: "completed", exitCode: 0x6b });
    expect((await run(100)).outcome).toBe("waiting-for-input");
  });

  test("the time that a program polls for its keys is not counted", async () => {
    const source = com("mov cx,4 / l: mov ah,1 / int 16h / jz l / mov ah,0 / int 16h / loop l / mov ah,4Ch / int 21h");
    expect(await ask({ source, input: "abcd", timeLimitMs: 100 })).toMatchObject({
      outcome: "completed",
      exitCode: 0x64,
    });
  });

  test("a verdict says how many keys found no room in the BIOS's buffer, which holds 15", async () => {
    const { outcome, detail } = await ask({
      source: com("mov ah,0 / int 16h / jmp $"),
      input: "a".repeat(1 + 15 + 2),
      timeLimitMs: 100,
    });
    expect([outcome, detail]).toEqual(["timeout", expect.stringContaining('with 2 keys of "input" left')]);
  });

  test("the trace has a call by PUSHF and a far CALL whose bytes end like an INT", async () => {
    const source = com(
      "mov ax,3521h / int 21h / mov [1CDh],bx / mov [1CFh],es / mov ah,19h / pushf / call far [1CDh] / ret",
    );
    expect((await ask({ source, trace: true })).trace?.map((call) => call.function)).toEqual(["35h", "19h"]);
  });
}

/** For a shell that is COMMAND.COM. */
export function secondShellTests(ask: Ask): void {
  test("a second shell that reads a file runs to its end, and all that it prints is output", async () => {
    const run = (word: string) =>
      ask({ files: { "IN.TXT": `ECHO ${word}\nEXIT\n` }, commands: ["COMMAND < IN.TXT", "ECHO after"] });
    const [first, second] = [await run("MARK"), await run("OTHER")];
    expect(first).toMatchObject({ outcome: "completed", steps: [{}, { output: "after\n" }] });
    expect(first.steps[0]?.output).toMatch(/ECHO MARK\s+MARK\n[^]*EXIT/);
    expect(second.digest).not.toBe(first.digest);
  });

  test("a second shell whose output is a file takes lines, and what goes to handle 2 is kept", async () => {
    const files = { "E.COM": exact([0xb4, 0x40, 0xbb, 2, 0, 0xb9, 1, 0, 0xba, 0x0e, 1, 0xcd, 0x21, 0xc3, 0x45]) };
    const commands = ["COMMAND > OUT.TXT", "ECHO hidden", "E", "MD INNER", "EXIT", "CD INNER", "CD"];
    const { outcome, steps } = await ask({ files, commands });
    expect([outcome, steps[1]?.output, steps[2]?.stderr]).toEqual(["completed", "", "E"]);
    expect(steps.at(-1)?.output).toBe("C:\\INNER\n");
  });

  test.each([[["COMMAND", "COMMAND"]], [["COMMAND /C COMMAND"]]])("the shell after %j takes lines", async (start) => {
    const { outcome, steps } = await ask({ commands: [...start, "ECHO inner", "EXIT", "ECHO outer"] });
    expect([outcome, steps.at(-3)?.output, steps.at(-1)?.output]).toEqual(["completed", "inner\n", "outer\n"]);
  });

  test("a second shell is known by what it does, not by its name", async () => {
    const { outcome, steps } = await ask({ commands: ["COPY COMMAND.COM SH.COM", "SH", "ECHO inner", "EXIT"] });
    expect([outcome, steps[2]?.output]).toEqual(["completed", "inner\n"]);
  });
}
