import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { batchOf } from "../../scripts/fidelity/protection/batch.js";
import { differencesOf } from "../../scripts/fidelity/protection/differences.js";
import { ENGINES, runInEngine } from "../../scripts/fidelity/protection/engines.js";
import { GROUPS } from "../../scripts/fidelity/protection/layout.js";
import { CASES_EACH, SEED } from "../../scripts/fidelity/protection/main.js";
import { Random } from "../../scripts/fidelity/random.js";
import { sha256 } from "../../src/support/hash.js";
import { UNREAL_DS, bareMachine } from "../support/bare-machine.js";
import { PRINT_AX, com, testOracle } from "../support/guests.js";

// `npm run fidelity -- --only protection` holds protected mode to Bochs. These need no Bochs.

const oracle = await testOracle();
const SMALL_DS = UNREAL_DS.replace("008F92000000FFFFh", "0000920000000FFFh");
const probeFile = (name: string) => readFileSync(new URL(`protection/${name}`, import.meta.url), "utf8");

// The answers are those of Bochs 2.7, which cannot run code in video memory.
test.each([
  ["task-286.asm", "switch: al_from_tss=5A exception=FF\n"],
  ["iret-nt.asm", "exception: BX=000A\n"],
  ["data-limit.asm", "limit: reads_done=01 exception=0D\n"],
  ["ip-wrap.asm", "1 is offset 0, 2 is the next 64K: AL=01\n"],
  ["trap-late.asm", "trap flag: steps=0008\n"],
  ["a20-paging.asm", "wrapped: AX=2222 BX=3333\n"],
  ["video-code.asm", "video: AX=1234 BX=5678\n"],
  ["real-breakpoints.asm", "breakpoints: code=0001 data=0002 hits=0002\n"],
])("%s prints %j", async (name, expected) => {
  const { outcome, output, caveats } = await oracle.run({
    source: probeFile(name),
    includes: { "pm.inc": probeFile("pm.inc") },
  });
  expect([outcome, output, caveats]).toEqual(["completed", expected, []]);
});

test("in protected mode, compiled code has the interpreter's faults", async () => {
  const groups = GROUPS.filter(
    ({ kind, is32, isStack32, isUser }) => kind === "segmented" && isUser && is32 === isStack32,
  );
  const batch = await batchOf(new Random(1), 100, groups);
  const [compiled, interpreted] = [runInEngine(batch, { jit: "always" }), runInEngine(batch, { jit: false })];
  expect(differencesOf(batch, compiled, interpreted).map(({ text }) => text)).toEqual([]);
});

test("the sweep's first batch has the results that Bochs agreed with", async () => {
  // If this changes, run that sweep before you take the new digest.
  const records = runInEngine(await batchOf(new Random(SEED), CASES_EACH), { jit: false });
  expect(sha256(records).slice(0, 16)).toBe("0c67b636a568be6b");
});

test("SYSENTER leaves a code segment and a stack with no limit", async () => {
  const source = `mov ecx,174h / mov eax,8 / xor edx,edx / wrmsr / inc cx / mov eax,30000h / wrmsr
    inc cx / mov eax,kernel / wrmsr / mov eax,cr0 / inc ax / mov cr0,eax / sysenter
    bits 32 / kernel: push 7 / pop ebx / hlt`;
  expect(await bareMachine()(source)).toMatchObject({ stop: "halted", bx: 7, esp: 0x30000, caveats: [] });
});

describe.each(Object.entries(ENGINES))("in real mode, in %s", (_, options) => {
  const run = bareMachine(options);

  /** Repeats `body` until it is hot, and once more after `change`. Gives the fault, and whether it blames the body. */
  async function lastRound(setUp: string, body: string, change: string) {
    const vectors = [1, 6, 12, 13];
    const { stop, bp, dx, caveats, machine } = await run(`
        ${vectors.map((vector) => `mov dword [${4 * vector}],on${vector}`).join(" / ")}
        mov dword [left],80000 / ${setUp}
again:  cmp dword [cs:left],1 / jne here / ${change}
here:   ${body}
next:   dec dword [cs:left] / jnz again / xor dx,dx / xor bp,bp / hlt
        ${vectors.map((vector) => `on${vector}: mov dx,${vector} / pop bp / sub bp,here / hlt`).join(" / ")}
left    equ 500h`);
    expect([stop, caveats, machine.processor.jit.compiledBytes > 0]).toEqual(["halted", [], Boolean(options.jit)]);
    return { vector: dx, distance: bp };
  }

  test.each([
    ["a word at FFFFh", "xor si,si", "mov ax,[si]", "dec si", 13],
    ["a word at FFFEh", "xor si,si", "mov ax,[si]", "mov si,0FFFEh", 0],
    ["a word of the stack at FFFFh", "xor bp,bp", "mov ax,[bp]", "dec bp", 12],
    ["an offset of over 16 bits", "xor esi,esi", "mov al,[esi]", "mov esi,10000h", 13],
    ["the same in unreal mode", `${UNREAL_DS} / xor esi,esi`, "mov al,[esi]", "mov esi,10000h", 0],
    [
      "a limit of 4 KB that is left over from protected mode",
      `${SMALL_DS} / xor si,si`,
      "mov al,[si]",
      "mov si,1000h",
      13,
    ],
    ["a REP that reaches FFFFh", "xor cx,cx", "rep lodsw", "mov si,0FFFBh / mov cx,4", 13],
    ["an invalid opcode, whose operand does not count", "mov si,0FFFFh", "db 90h,90h", "mov word [here],0463h", 6],
    ["a jump beyond FFFFh", "mov eax,next", "jmp eax", "mov eax,10000h", 13],
    [
      "a vector beyond the table",
      "mov dword [80h],700h / mov byte [700h],0CFh",
      "int 20h",
      "mov word [600h],7Fh / lidt [600h]",
      13,
    ],
  ])("%s", async (_, setUp, body, change, vector) => {
    expect(await lastRound(setUp, body, change)).toEqual({ vector, distance: 0 });
  });

  test("the trap flag gives its first INT 1 after the instruction that follows POPF", async () => {
    expect(await lastRound("xor ax,ax", "push ax / popf / nop / nop", "mov ah,1")).toEqual({ vector: 1, distance: 3 });
  });

  test("of two loads of SS, only the first holds the trap back", async () => {
    const body = "push ax / popf / mov ss,bx / mov ss,bx / nop";
    expect(await lastRound("xor ax,ax / xor bx,bx", body, "mov ah,1")).toEqual({ vector: 1, distance: 6 });
  });

  test("LIDT moves the vectors", async () => {
    const source = "mov dword [704h],moved / lidt [table] / int 1 / hlt / moved: mov ax,7 / hlt / table: dw 7,700h,0";
    expect(await run(source)).toMatchObject({ ax: 7, caveats: [] });
  });

  test("an interrupt with SP at 1 shuts the processor down", async () => {
    expect((await run("mov sp,1 / int3")).stop).toBe("triple-fault");
  });
});

test("with interrupts off, an unmasked x87 exception stops the processor for good", async () => {
  const divide = "fninit / fldcw [control] / fld1 / fldz / fdivp / fwait";
  const source = com(`cli / ${divide} / sti / mov ax,1 / ${PRINT_AX} / control: dw 37Bh`);
  expect(await oracle.run({ source })).toMatchObject({ outcome: "halted", output: "", caveats: [] });
});

test("after a write to port F0h, the processor goes on though the x87's error is still pending", async () => {
  const source = com(`mov ax,2502h / mov dx,nmi / int 21h / fninit / fldcw [control] / fld1 / fldz / fdivp / fwait
    fnstsw ax / and ax,84h / ${PRINT_AX} / nmi: iret / control: dw 37Bh`);
  expect(await oracle.run({ source })).toMatchObject({ output: "0084 ", caveats: [] });
});
