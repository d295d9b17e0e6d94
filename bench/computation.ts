import { expectEqual, faster, interleave, type Row } from "./measure.js";
import { library, type Setting } from "./setting.js";

/**
 * A checksum of a table that a generator keeps changing: 10 instructions a round, 50 million rounds. In real mode
 * the interpreter is several times quicker at 16-bit instructions than at 32-bit ones, so there is a row for each.
 */
const ROUNDS = {
  "32-bit": ["imul eax, eax, 69069", "inc eax", "mov ebx, eax", "shr ebx, 18", "rol edx, 3", "xor edx, eax"],
  "16-bit": ["add ax, dx", "inc ax", "mov bx, ax", "shr bx, 2", "rol dx, 3", "xor dx, ax"],
};

export const loopSource = (kind: keyof typeof ROUNDS): string => `
        org 100h
        mov eax, 1
        xor edx, edx
        mov bp, 1000
outer:  mov cx, 50000
round:  ${ROUNDS[kind].join("\n")}
        xor [8000h + bx], al
        add dl, [8001h + bx]
        dec cx
        jnz round
        dec bp
        jnz outer
        mov al, dl
        mov ah, 4Ch
        int 21h`;

export async function computation({ oracle, assemble }: Setting): Promise<Row[]> {
  const interpreter = await library.createOracle({ jit: false });
  const rows: Row[] = [];
  for (const kind of ["32-bit", "16-bit"] as const) {
    const request = { ...(await assemble(loopSource(kind))), timeLimitMs: 60_000 };
    const first = await oracle.run(request);
    expectEqual("The computation", first.outcome, "completed");
    const works = {
      compiled: async () =>
        expectEqual("Another run", JSON.stringify(await oracle.run(request)), JSON.stringify(first)),
      interpreted: async () => expectEqual("The interpreter", (await interpreter.run(request)).digest, first.digest),
    };
    const { compiled, interpreted } = await interleave(works, { rounds: 3, warmUp: 0 });
    rows.push(faster(`500 million ${kind} instructions, against our interpreter`, compiled, interpreted, 4));
  }
  await interpreter.close();
  return rows;
}
