import { expect, test } from "vitest";
import { bareMachine } from "../support/bare-machine.js";
import { PRINT_AX, com, testOracle } from "../support/guests.js";

const oracle = await testOracle();
const run = bareMachine();
const runCompiled = bareMachine({ jit: "always" });

/** Gives the first vector that is raised, with the distance from the instruction to its return address. */
async function faultOf(instruction: string): Promise<[vector: number, distance: number] | undefined> {
  const vectors = [1, 5, 6, 13];
  const hooks = vectors.map((vector) => `mov dword [${4 * vector}], on${vector}`);
  const handlers = vectors.map((vector) => `on${vector}: mov dx,${vector} / pop bp / sub bp,here / hlt`);
  const source = [...hooks, `xor dx,dx / mov ax,50 / here: ${instruction} / hlt`, ...handlers, "bounds: dw 0,10,0,50"];
  const { stop, dx, bp, caveats } = await run(source.join(" / "));
  expect([stop, caveats]).toEqual(["halted", []]);
  return dx ? [dx, bp] : undefined;
}

// The values are QEMU's, and Intel's manual's where scripts/fidelity/processor/qemu-errata.ts says that QEMU differs.
test.each([
  ["bound ax,[bounds]", [5, 0]],
  ["bound ax,[bounds + 4]", undefined],
  ["db 62h,0C0h", [6, 0]],
  ["db 0F0h / nop", [6, 0]],
  ["db 0F0h / mov ax,ax", [6, 0]],
  ["db 0F0h / add ax,ax", [6, 0]],
  ["db 0F0h / cmp [bounds],ax", [6, 0]],
  ["lock add [bounds],ax", undefined],
  ["db 8Fh,0C8h", [6, 0]],
  ["int1", [1, 1]],
  ["invd", undefined],
  ["times 14 db 26h / nop", undefined],
  ["times 15 db 26h / nop", [13, 0]],
  ["mov bx,[0FFFFh]", [13, 0]],
])("%s raises %j", async (instruction, fault) => {
  expect(await faultOf(instruction)).toEqual(fault);
});

test("ENTER with a nesting level copies the outer frame pointers", async () => {
  const source =
    "mov word [4FFEh],1111h / mov bp,5000h / enter 0,2 / mov ax,[bp] / mov bx,[bp-2] / mov cx,[bp-4] / hlt";
  expect(await run(source)).toMatchObject({ ax: 0x5000, bx: 0x1111, cx: 0xffe, bp: 0xffe, sp: 0xffa, caveats: [] });
});

test("DR6 and DR7 keep their reserved bits set", async () => {
  expect(await run("xor eax,eax / mov dr6,eax / mov dr7,eax / mov ebx,dr6 / mov ecx,dr7 / hlt")).toMatchObject({
    ebx: 0xffff0ff0,
    cx: 0x400,
  });
});

test("a compiled LOOPNE stops when CX reaches 0", async () => {
  const source =
    "xor bx,bx / mov dx,1000 / outer: mov cx,200 / inner: inc bx / or dx,dx / loopne inner / dec dx / jnz outer / hlt";
  expect(await runCompiled(source)).toMatchObject({ stop: "halted", bx: 200_000 & 0xffff });
});

test.each([
  ["mul bx / setz al", ["undefined-flags"]],
  ["mov ax,1 / sub ax,2 / imul ax,5 / setl al", []],
  ["mov cl,1 / shl ax,cl / seto al", []],
])("in compiled code, %s gives the caveats %j", async (last, expected) => {
  const source = `mov edi,200000 / again: cmp edi,1 / jne plain / ${last} / plain: dec edi / jnz again / hlt`;
  const { caveats, machine } = await runCompiled(source);
  expect([caveats, machine.processor.jit.compiledBytes > 0]).toEqual([expected, true]);
});

test.each([
  ["undefined-flags", "xor dx,dx / mov bx,3 / div bx / jz $+2"],
  ["undefined-flags", "mul bx / pushf / pop ax"],
  ["undefined-flags", "mov ax,2 / sub ax,1 / imul ax,-5 / jl $+2"],
  ["undefined-flags", "mov ax,4001h / sub ax,1 / imul ax,4 / js $+2"],
  ["unimplemented", "mov ecx,1Bh / rdmsr"],
  ["unimplemented", "mov eax,1 / mov cr4,eax"],
  ["unimplemented", "mov eax,20002h / mov dr7,eax"],
  ["unimplemented", "movq mm0,[0FFF8h]"],
  ["x87-precision", "fninit / fld1 / fsin"],
])("the caveat %s is given for %s", async (code, instructions) => {
  const { outcome, caveats } = await oracle.run({ source: com(`${instructions} / ret`) });
  expect([outcome, caveats.map((caveat) => caveat.code)]).toEqual(["completed", [code]]);
});

test.each([
  "mov ax,[0FFFEh] / mov al,[0FFFFh]",
  "mul bx / jc $+2 / jo $+2",
  "mov ax,1 / sub ax,2 / imul ax,5 / jl $+2",
  "shl ax,4 / jz $+2 / pushf / popf",
  "mul bx / pushf / pop ax / and ax,1",
  "mul bx / pushf / pop ax / or ah,2 / push ax / popf",
  "fninit / fldpi / fsqrt / fldz / fsin",
])("no caveat is given for %s", async (instructions) => {
  expect((await oracle.run({ source: com(`${instructions} / ret`) })).caveats).toEqual([]);
});

test("a run that the emulator cannot follow says so, and does not blame the guest", async () => {
  // So many STIs in a row that v86, which runs each inside the last, has no stack left.
  const source = com("times 400 sti / ret");
  const { outcome, detail, caveats } = await oracle.run({ source });
  expect([outcome, caveats.map(({ code }) => code)]).toEqual(["crashed", ["unimplemented"]]);
  expect(detail).toMatch(/no fault of the guest/);
});

test("FNSAVE, FRSTOR and FBLD execute in real mode", async () => {
  const source = com(
    `fninit / fbld [bcd] / fnsave [4000h] / frstor [4000h] / fistp dword [bcd] / mov ax,[4002h] / call print_ax
     mov ax,[bcd+2] / call print_ax / mov ax,[bcd] / ${PRINT_AX} / bcd: dt 1234567p`,
  );
  expect(await oracle.run({ source })).toMatchObject({ output: "3800 0012 D687 ", caveats: [] });
});

test("an unmasked x87 exception comes as IRQ 13 at the next waiting instruction", async () => {
  const source =
    com(`mov ax,2502h / mov dx,nmi / int 21h / fninit / fldcw [control] / fld1 / fldz / fdivp / inc byte [stage]
    fwait / inc byte [stage] / mov ax,[seen] / ${PRINT_AX} / nmi: push word [cs:stage] / pop word [cs:seen] / fnclex / iret / control: dw 37Bh / stage: dw 0 / seen: dw 0`);
  expect(await oracle.run({ source })).toMatchObject({ output: "0001 ", caveats: [] });
});

test.each([
  ["call 0:0", [{ address: 0xffc, length: 4 }]],
  ["call far [bx]", [{ address: 0xffc, length: 4 }]],
  ["enter 20h,0", [{ address: 0xffe, length: 2 }]],
])("a watchpoint is told that %s writes %j", async (instruction, writes) => {
  const { machine } = await run(`hlt / ${instruction}`);
  expect(machine.processor.writesAt(machine.registers.linearIp)).toEqual(writes);
});
