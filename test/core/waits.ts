import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PRINT_AX, com } from "../support/guests.js";
import type { Ask } from "./index.js";

const sourceOf = (name: string) => readFileSync(new URL(`guests/${name}.asm`, import.meta.url), "utf8");

const WATCH_BUFFER = "push 40h / pop fs / w: mov ax,[fs:1Ah] / cmp ax,[fs:1Ch] / je w";
const pollAfter = (work: string) => `w: ${work} / mov ah,1 / int 16h / jz w`;
const READ_AND_PRINT = "mov ah,0 / int 16h / call print_ax";
const FLUSH = "f: mov ah,1 / int 16h / jz e / mov ah,0 / int 16h / jmp f / e:";
/** Lets so many ticks of 55 ms pass. */
const delay = (label: string, ticks: number) => `mov cx,${ticks} / ${label}: hlt / loop ${label}`;

export function waitTests(ask: Ask): void {
  // Both values are QEMU's.
  test.each([
    ["in protected mode", "pm-keys", "waiting\nscan code: BL=2D\n"],
    ["that polls after a child has ended on its own stack", "poll-after-exit", "polling\nkey: AX=2D78\n"],
  ])("a guest %s gets its key", async (_, name, output) => {
    expect(await ask({ source: sourceOf(name), input: "x" })).toMatchObject({ outcome: "completed", output });
  });

  test("a guest that polls after such a child, with no key left, is waiting for input", async () => {
    expect((await ask({ source: sourceOf("poll-after-exit"), timeLimitMs: 2000 })).outcome).toBe("waiting-for-input");
  });

  test("an INT 24h handler that polls gets its key, or waits", async () => {
    const open = "mov ax,2524h / mov dx,h / int 21h / mov ax,3D00h / mov dx,n / int 21h";
    const handler = `h: sti / ${pollAfter("nop")} / mov ah,0 / int 16h / mov [cs:k],ax / mov al,3 / iret`;
    const source = com(
      `${open} / mov ax,[k] / call print_ax / ret / ${handler} / k: dw 0 / n: db "A:F",0 / ${PRINT_AX}`,
    );
    expect(await ask({ source, input: "x" })).toMatchObject({ outcome: "completed", output: "2D78 " });
    expect((await ask({ source, timeLimitMs: 3000 })).outcome).toBe("waiting-for-input");
  });

  test.each([
    ["only watches the BIOS's buffer", WATCH_BUFFER],
    ["prints between its polls", pollAfter("hlt / mov al,13 / int 29h")],
    ["works through DOS between its polls", pollAfter("hlt / mov ah,19h / int 21h")],
    [
      "reads a disk between its polls",
      pollAfter("hlt / mov ax,0201h / mov cx,1 / mov dx,80h / mov bx,8000h / int 13h / sti"),
    ],
  ])("a guest that %s gets every key, and then has its time to go on", async (_, wait) => {
    const keys = `mov bp,20 / l: / ${wait} / ${READ_AND_PRINT} / dec bp / jnz l`;
    const source = com(`${keys} / ${delay("d", 30)} / ret / ${PRINT_AX}`);
    const { outcome, output } = await ask({ source, input: "ax".repeat(10), timeLimitMs: 3000 });
    expect([outcome, output.match(/\w+/g)?.join(" ")]).toEqual(["completed", "1E61 2D78 ".repeat(10).trim()]);
  });

  test("a guest that has long been idle gets its key well before a distant time limit", async () => {
    const source = com(`${WATCH_BUFFER} / mov ah,2Ch / int 21h / mov al,cl / mov ah,4Ch / int 21h`);
    const { exitCode: minutes } = await ask({ source, input: "x", timeLimitMs: 300_000 });
    expect(minutes).toBe(0);
  });

  test("a guest that lets time pass and then flushes the keyboard loses no key", async () => {
    const source = com(`${delay("d", 100)} / ${FLUSH} / ${READ_AND_PRINT} / ret / ${PRINT_AX}`);
    expect(await ask({ source, input: "x" })).toMatchObject({ outcome: "completed", output: "2D78 " });
  });

  test("a guest that is only slow gains no time from keys that are meant for later", async () => {
    const source = com(`${delay("d", 70)} / ${READ_AND_PRINT} / ret / ${PRINT_AX}`);
    expect((await ask({ source, input: "x", timeLimitMs: 2000 })).outcome).toBe("timeout");
  });

  test("keys that were pressed at the time limit and not read go to the next command", async () => {
    const files = { "SLOW.COM": { source: com(`${delay("d", 22)} / ret`) } };
    const source = com(`${READ_AND_PRINT} / ret / ${PRINT_AX}`);
    const { output } = await ask({ files, commands: ["SLOW"], source, input: "x", timeLimitMs: 1000 });
    expect(output).toBe("2D78 ");
  });

  test("a start-up program that only watches the BIOS's buffer gets the keys of the boot", async () => {
    const source = com(`${WATCH_BUFFER} / ${READ_AND_PRINT} / ret / ${PRINT_AX}`);
    const bootFiles = { "MENU.COM": { source }, "AUTOEXEC.BAT": "@MENU\n" };
    const { outcome, bootOutput } = await ask({ commands: ["VER"], bootFiles, bootInput: "x" });
    expect([outcome, bootOutput]).toEqual(["completed", expect.stringContaining("2D78")]);
  });
}
