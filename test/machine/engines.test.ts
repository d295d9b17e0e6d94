import { expect, test } from "vitest";
import { batchesOf } from "../../scripts/fidelity/processor/batch.js";
import { recordAt } from "../../scripts/fidelity/processor/differences.js";
import { Engines } from "../../scripts/fidelity/processor/engines.js";
import { allForms, isString } from "../../scripts/fidelity/processor/forms.js";
import { FIELD, type Mode } from "../../scripts/fidelity/processor/layout.js";
import { Random } from "../../scripts/fidelity/random.js";
import { UNREAL_DS, bareMachine } from "../support/bare-machine.js";

// `npm run test:guards` shows that each guard of the emulator fails one of these when it is taken out.

const engines = new Engines();
const compiling = bareMachine({ jit: "always" });
const interpreting = bareMachine({ jit: false, commonPath: false });

/** Gives the vectors that the cases ended in. */
async function expectAgreement(mode: Mode, isWanted: (opcode: number) => boolean, casesPerForm: number) {
  const random = new Random(1);
  const vectors = new Set<number>();
  for await (const batch of batchesOf(mode, allForms(mode, random, isWanted), casesPerForm, random)) {
    const { reference, disagreements } = engines.run(batch);
    expect(disagreements.slice(0, 3)).toEqual([]);
    batch.cases.forEach((_, index) => vectors.add(recordAt(reference.records, index)[FIELD.VECTOR]!));
  }
  return [...vectors].sort((a, b) => a - b);
}

test("in virtual 8086 mode with paging, both interpreters and the compiler agree on results and faults", async () => {
  const opcodes = [
    0x01, 0x3a, 0x50, 0x87, 0x88, 0x8b, 0x9c, 0x9d, 0xc4, 0xce, 0xd3, 0xe0, 0xe1, 0xf7, 0xfa, 0xfb, 0xff, 0x0f86,
  ];
  // A divide error, INT3, INTO, an invalid opcode, a protection fault and a page fault.
  expect(await expectAgreement("virtual 8086", (opcode) => opcodes.includes(opcode), 24)).toEqual([0, 3, 4, 6, 13, 14]);
});

test("they agree on string instructions, with and without REP, that run into an absent page", async () => {
  expect(await expectAgreement("virtual 8086", isString, 12)).toContain(14);
});

test("the quick path of the common x87 instructions leaves every bit as the full one does", async () => {
  expect(await expectAgreement("32-bit flat", (opcode) => [0xd8, 0xd9, 0xdd, 0xde].includes(opcode), 1)).toContain(3);
});

const REPEATED = [
  ["rep", "movsb", "loop", "cld / mov si,0 / mov di,1 / mov ecx,0FFF0h"],
  ["rep", "movsw", "loop", "std / mov si,100h / mov di,0F0h / mov ecx,9000h"],
  ["rep", "stosd", "loop", "cld / mov eax,1234567h / mov di,0FF00h / mov ecx,5001h"],
  ["repe", "cmpsb", "loope", "cld / mov si,0A000h / mov di,0B000h / mov ecx,0FFFFh"],
  ["repne", "scasw", "loopne", "std / mov ax,0302h / mov di,0FFFEh / mov ecx,0FFFFh"],
  ["repne", "scasb", "loopne", "cld / mov al,0FFh / mov di,9000h / mov ecx,100h"],
];

test.each(REPEATED)("%s %s leaves what a %s of single rounds leaves", async (prefix, instruction, loop, setUp) => {
  const fill = "push 2000h / pop ds / push ds / pop es / xor bx,bx / fill: mov [bx],bl / inc bl / jnz fill";
  const stateAfter = async (run: typeof compiling, body: string) => {
    const { machine, ip, ...state } = await run(`${fill} / ${setUp} / ${body} / hlt`);
    return { ...state, memory: machine.memory.read(0x20000, 0x10010).toString("base64") };
  };
  const expected = await stateAfter(interpreting, `again: ${instruction} / ${loop} again`);
  expect(await stateAfter(compiling, `${prefix} ${instruction}`)).toEqual(expected);
});

test("each round of a REP counts as an instruction, also past the 65,536 that run at a time", async () => {
  const clockAfter = async (rounds: number) => {
    const { machine, cx } = await compiling(`${UNREAL_DS} / xor esi,esi / mov ecx,${rounds} / a32 rep lodsb / hlt`);
    expect(cx).toBe(0);
    return machine.clock.instructions;
  };
  // It starts again, which counts once more, at each of the 24 pages after the first.
  expect((await clockAfter(100_000)) - (await clockAfter(1000))).toBe(99_000 + 24);
});

test.each([
  ["a move", "mov word [step + 2], 7"],
  ["a push", "mov bp,sp / mov sp,step + 4 / push 7 / mov sp,bp"],
  ["a REP", "mov di,step + 2 / mov ax,7 / mov cx,1 / rep stosw"],
  ["the coprocessor", "fild word [seven] / fistp word [step + 2]"],
])("compiled code that %s has changed runs as changed", async (_, change) => {
  // FNOP is never compiled, so our interpreter runs what follows it. The TLB lets it write to the page by then.
  const source = `
        fninit
        mov [spare], ax
        xor bx, bx
        call count
        fnop
        ${change}
        call count
        hlt
count:  mov ecx, 150000
step:   add bx, strict word 1
        a32 loop step
        ret
seven:  dw 7
spare:  dw 0`;
  const { bx, machine } = await compiling(source);
  expect(machine.processor.jit.compiledBytes).toBeGreaterThan(0);
  expect([bx, (await interpreting(source)).bx]).toEqual(Array(2).fill((150_000 * 8) & 0xffff));
});

test("an instruction that has been decoded before is checked again when it changes, or when its address does", async () => {
  const twice = (change: string) =>
    interpreting(
      `mov dword [13 * 4],fault / mov si,0FFFDh / mov cx,2 / again: mov ax,[si + 1] / ${change} / loop again / fault: hlt`,
    );
  const roundsLeft = async (change: string) => (await twice(change)).cx;
  expect([await roundsLeft("nop"), await roundsLeft("inc si"), await roundsLeft("inc byte [again + 2]")]).toEqual([
    0, 1, 1,
  ]);
});
