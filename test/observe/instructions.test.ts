import { expect, test } from "vitest";
import { findInstructions } from "../../src/observe/coverage/instructions.js";
import { HAS_RUN, Reached } from "../../src/observe/coverage/reached.js";
import { marked } from "../../src/suite/marked.js";
import { testOracle } from "../support/guests.js";

const oracle = await testOracle();

const routine = (name: string): string =>
  `${name}: push bx\npush si\nmov si, [bp + 4]\nmov bx, [si]\ncmp bx, ax\nje .same\ncall shared\n.same: pop si\npop bx\nret`;
const ROUTINE_INSTRUCTIONS = 10;

test("routines that only a table leads to are in the total, whatever has run, and data and padding are not", async () => {
  const source = `jmp [table + bx]\nshared: ret\n${routine("one")}
    db "Insert the disk and press a key", 0\n${routine("two")}
    table: dw one, two, three, 1, 2, 3\ntimes 100 nop\ndb 0, 0\n${routine("three")}`;
  const bytes = Buffer.from((await oracle.assemble({ source })).base64, "base64");
  const bitsOf = (...offsets: number[]): Uint32Array[] => [
    new Uint32Array(bytes.length).map((_, at) => (offsets.includes(at) ? HAS_RUN : 0)),
  ];
  const offsetsAfter = (...run: number[]): number[] =>
    findInstructions(
      { files: [{ path: "K", bytes, isUnpacked: false }], bootBits: bitsOf(0), bits: bitsOf(...run) },
      0,
    ).map(({ offset }) => offset);
  const all = offsetsAfter();
  expect(all).toHaveLength(2 + 3 * ROUTINE_INSTRUCTIONS);
  expect(offsetsAfter(...all.slice(12, 18))).toEqual(all);
  const inPadding = bytes.indexOf(0x90);
  expect(offsetsAfter(inPadding)).toContain(inPadding);
});

test("a 32-bit segment is read as 32-bit code, also where it has not run", async () => {
  const source = `
        cli
        lgdt [cs:gdtr]
        mov eax, cr0
        inc ax
        mov cr0, eax
        jmp 8:wide
        bits 32
wide:   mov eax, 12345678h
        cmp eax, 12345678h
        jne near never
        jmp near done
never:  mov ebx, 74747474h
        add ebx, 75757575h
done:   hlt
        jmp done
gdt:    dq 0, 00409A000600FFFFh
gdtr:   dw 15
        dd 600h + gdt`;
  const request = { commands: ["VER"], bootFiles: { "KERNEL.SYS": { source } }, debug: { postMortem: false } };
  const { marks } = await marked({ from: "boot", withFiles: true }, {}, (call) => oracle.run(request, call));
  const reached = new Reached(marks);
  reached.add(marks);
  const wide = findInstructions(reached, 0).filter(({ bitness }) => bitness === 32);
  expect(wide.map(({ length }) => length)).toEqual([5, 5, 6, 5, 5, 6, 1, 2]);
  expect(wide.map(({ hasRun }) => hasRun).slice(0, 7)).toEqual([true, true, true, true, false, false, true]);
  expect(wide.flatMap(({ ways }) => ways ?? [])).toEqual([false, true]);
});
