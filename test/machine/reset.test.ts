import { describe, expect, test } from "vitest";
import { testOracle } from "../support/guests.js";
import { portPrograms } from "./port-programs.js";

const { run, wordsOf } = portPrograms(await testOracle());

const RESETS = {
  "the 8042's pulse": "put 64h,0FEh",
  "the 8042's output port": "put 64h,0D1h / put 60h,0DCh",
  "port 92h": "put 92h,1",
  "a triple fault": "lidt [cs:nothing] / int3",
};
/** With a data segment of one byte, which the reset must make 64 KB again. */
const PROTECTED_MODE = `
        mov eax, cs
        shl eax, 4
        add [gdt + 2], eax
        lgdt [gdt]
        smsw ax
        inc ax
        lmsw ax
        push 8
        pop es`;
const DATA = "nothing: dw 0,0,0 / gdt: dw 15,gdt,0,0 / dq 0000920000000000h / stack: dw 0";
const AT_BACK = "mov word [fs:67h],back / mov [fs:69h],cs";
const AT_STACK = "mov [fs:67h],sp / mov [fs:69h],ss";
const OWN_STACK = "mov ax,cs / mov ds,ax / mov ss,ax / mov sp,[stack]";
const SHOW_MODE = "smsw ax / and ax,1 / call print_ax / mov ax,[es:8000h] / put 70h,0Fh / get 71h";

function program(code: string, prepare: string, reset: string, after: string): string {
  const before = `cli / push 40h / pop fs / mov [stack],sp / put 70h,8Fh / put 71h,${code}`;
  return `${before} / ${prepare} / ${reset} / jmp $ / ${DATA} / back: ${after}`;
}

/** The codes are those of IBM's technical references for the AT and the PS/2. */
describe.each(Object.entries(RESETS))("after a reset in protected mode by %s", (_, how) => {
  const reset = `${PROTECTED_MODE} / ${how}`;

  test("code 0Ah jumps to 40:67 in real mode, with the code cleared and the interrupt masks kept", async () => {
    const after = `${OWN_STACK} / ${SHOW_MODE} / get 21h`;
    expect(await wordsOf(program("0Ah", `put 21h,0F8h / ${AT_BACK}`, reset, after))).toBe("0000 0000 00F8");
  });

  test("code 05h also sets the interrupt controllers up, with all masked, and empties the keyboard's buffer", async () => {
    const prepare = `put 20h,11h / put 21h,50h,4,1,0 / put 64h,0D2h / put 60h,0 / ${AT_BACK}`;
    const tick = "put 21h,0FEh / sti / hlt";
    const after = `${OWN_STACK} / get 21h / get 0A1h / get 64h,1 / ${tick}`;
    expect(await wordsOf(program("5", prepare, reset, after))).toBe("00FF 00FF 0000");
  });

  test("code 09h pops all registers from the stack at 40:67, with the status of port 80h in AH", async () => {
    const frame =
      "mov ax,1234h / mov bp,5678h / push 0ABCh / pop es / pushf / push cs / push back / pusha / push es / push ds";
    const after =
      "pushf / call print_ax / pop ax / and ax,241h / call print_ax / xchg ax,bp / call print_ax / mov ax,es / call print_ax / mov ax,sp / sub ax,[stack] / call print_ax";
    expect(await wordsOf(program("9", `put 80h,2 / ${frame} / ${AT_STACK}`, reset, after))).toBe(
      "0234 0201 5678 0ABC 0000",
    );
  });

  test.each([
    ["0Bh returns by IRET", "0Bh", "push 401h", "0401"],
    ["0Ch returns by RETF", "0Ch", "nop", "0000"],
  ])("code %s from the stack at 40:67", async (_, code, pushFlags, flags) => {
    const after = "pushf / pop ax / cld / and ax,601h / call print_ax / mov ax,sp / sub ax,[cs:stack] / call print_ax";
    const prepare = `${pushFlags} / push cs / push back / ${AT_STACK}`;
    expect(await wordsOf(program(code, prepare, reset, after))).toBe(`${flags} 0000`);
  });
});

test("a jump to the reset vector heeds the code too, and the coprocessor keeps its numbers", async () => {
  const after = `${OWN_STACK} / fistp word [stack] / mov ax,[stack] / call print_ax`;
  expect(await wordsOf(program("0Ah", `fninit / fld1 / ${AT_BACK}`, "jmp 0FFFFh:0", after))).toBe("0001");
});

test.each(["0", "1", "4", "8", "0FFh"])("with code %s a reset boots again, which ends the run", async (code) => {
  const { outcome, caveats } = await run(program(code, AT_BACK, RESETS["port 92h"], "nop"));
  expect([outcome, caveats]).toEqual(["rebooted", []]);
});
