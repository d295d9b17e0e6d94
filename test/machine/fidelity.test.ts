import { expect, test } from "vitest";
import { PRINT_AX, com, probe, testOracle } from "../support/guests.js";

const oracle = await testOracle();

async function outputOf(source: string, request = {}): Promise<string> {
  const { outcome, detail, output, caveats } = await oracle.run({ source, ...request });
  expect([outcome, caveats], detail).toEqual(["completed", []]);
  return output;
}

const WRAPS = `
wraps:  push 0FFFFh
        pop es
        push 0
        pop fs
        mov word [fs:4F0h], 1111h
        mov word [es:500h], 2222h
        mov ax, [fs:4F0h]
        ${PRINT_AX}`;
/** Gives ES a base of 0 and a limit of 4 GB, and returns to real mode. */
const UNREAL_ES = `
        cli
        mov eax, cs
        shl eax, 4
        add [gdt + 2], eax
        lgdt [gdt]
        mov eax, cr0
        inc ax
        mov cr0, eax
        push 8
        pop es
        dec ax
        mov cr0, eax
        push 0
        pop es
        sti
        jmp gdt + 16
gdt:    dw 15, gdt, 0, 0
        dq 008F92000000FFFFh`;
const CONTROLLER = (value: string) => `mov al,0D1h / out 64h,al / mov al,${value} / out 60h,al`;

test.each([
  ["port 92h", "mov al,0 / out 92h,al", "mov al,2 / out 92h,al"],
  ["the keyboard controller", CONTROLLER("0DDh"), CONTROLLER("0DFh")],
  ["the BIOS", "mov ax,2400h / int 15h", "mov ax,2401h / int 15h"],
])("addresses wrap at 1 MB from the boot on, but not while %s has A20 on", async (_, off, on) => {
  const source = com(`call wraps / ${on} / call wraps / ${off} / call wraps / ret / ${WRAPS}`);
  expect(await outputOf(source)).toBe("2222 1111 2222 ");
});

test("a block move of the BIOS leaves A20 as the keyboard controller set it", async () => {
  const move = "push cs / pop es / mov ah,87h / mov cx,1 / mov si,gdt / int 15h / call wraps";
  const gdt = "gdt: times 16 db 0 / times 2 dw 0FFFFh,0,9320h,0 / times 16 db 0";
  const source = com(`${move} / ${CONTROLLER("0DFh")} / ${move} / ret / ${gdt} / ${WRAPS}`);
  expect(await outputOf(source)).toBe("2222 1111 ");
});

test("A20 is as the boot left it after every restore, and in compiled code", async () => {
  const on = (await oracle.assemble({ source: com("mov al,2 / out 92h,al / ret") })).base64;
  const boot = {
    bootFiles: { "ON.COM": { base64: on } },
    configSys: "INSTALL=C:\\ON.COM\nSHELL=C:\\COMMAND.COM /P",
  };
  const source = com(`
        push 0FFFFh
        pop es
        xor ax, ax
        mov fs, ax
        mov [fs:4F0h], ax
        mov ecx, 3000000
l:      inc word [es:500h]
        a32 loop l
        mov ax, [fs:4F0h]
        ${PRINT_AX}`);
  const wrapped = `${(3_000_000 & 0xffff).toString(16).toUpperCase()} `;
  expect([await outputOf(source, boot), await outputOf(source), await outputOf(source, boot)]).toEqual([
    "0000 ",
    wrapped,
    "0000 ",
  ]);
});

test("CALL 5 reaches DOS", async () => {
  const source = com(`mov cl,9 / mov dx,text / call 5 / int 20h / text: db "call 5 works$"`);
  expect(await outputOf(source)).toBe("call 5 works");
});

test("the ROMs ignore writes, and empty upper memory reads as FFh", async () => {
  const poke = (segment: string) =>
    `push ${segment} / pop es / mov ax,[es:0] / not word [es:0] / xor di,di / mov cx,4 / rep stosb / xor ax,[es:0] / call print_ax`;
  const source = com(`${poke("0F000h")} / ${poke("0C000h")} / ${poke("0D000h")} / mov ax,[es:0] / ${PRINT_AX}`);
  expect(await outputOf(source)).toBe("0000 0000 0000 FFFF ");
});

test("the trap flag gives one INT 1 for each instruction and each round of a REP, and none after a load of SS", async () => {
  const source = com(`
        mov ax, 2501h
        mov dx, step
        int 21h
        pushf
        pushf
        pop ax
        or ah, 1
        push ax
        popf
        nop                     ; 1
        sti                     ; 2
        mov cx, 3               ; 3
        rep lodsb               ; 4, 5, 6
        push ss                 ; 7
        pop ss
        nop                     ; 8
        popf                    ; 9
        mov ax, [count]
        ${PRINT_AX}
step:   inc word [cs:count]
        iret
count:  dw 0`);
  expect(await outputOf(source)).toBe("0009 ");
});

test("a fast timer gives all its interrupts to a busy guest", async () => {
  // 10,000 a second, counted over 2,000,000 instructions of which the handler has 5 in every 1,000.
  const source = com(`
        mov ax, 2508h
        mov dx, tick
        int 21h
        mov al, 34h
        out 43h, al
        mov al, 119
        out 40h, al
        mov al, 0
        out 40h, al
        mov ecx, 2000000
l:      a32 loop l
        cli
        mov ax, [count]
        call print_ax
        hlt
tick:   inc word [cs:count]
        mov al, 20h
        out 20h, al
        nop
        iret
        ${PRINT_AX}
count:  dw 0`);
  const { output, caveats } = await oracle.run({ source });
  expect(Math.abs(parseInt(output, 16) - 2015)).toBeLessThan(10);
  expect(caveats).toEqual([]);
});

test("the real-time clock keeps a date that DOS sets", async () => {
  const source = probe(`dos 2Bh, cx=2003, dx=021Ch / mov ah,4 / int 1Ah / show "rtc", cx, dx`);
  expect(await outputOf(source, { clock: "1995-01-31T00:00:00" })).toBe("rtc: CX=2003 DX=0228\n");
});

test("a long REP ends at its match, with the right count left", async () => {
  const source = com(`
        ${UNREAL_ES}
        mov byte [es:dword 21FFFFh], 7
        mov edi, 200000h
        mov ecx, 30000h
        mov al, 7
        a32 repne scasb
        mov ax, cx
        call print_ax
        shr ecx, 16
        mov ax, cx
        ${PRINT_AX}`);
  expect(await outputOf(source)).toBe("0000 0001 ");
});
