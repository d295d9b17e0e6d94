import { expect } from "vitest";
import type { Oracle } from "../../src/contract/oracle.js";
import type { Request } from "../../src/contract/request.js";
import { PRINT_AX, com } from "../support/guests.js";

const MACROS = `
%macro put 2-*
        mov dx, %1
%rep %0 - 1
%rotate 1
        mov al, %1
        out dx, al
%endrep
%endmacro
%macro get 1-2 0FFh
        mov dx, %1
        in al, dx
        and ax, %2
        call print_ax
%endmacro
%macro bios 2-3 0
        mov ax, %2
        mov dx, %3
        int %1
        call print_ax
%endmacro
%macro idle 1
        mov ecx, %1
        a32 loop $
%endmacro
`;

/** Runs instructions that may use the macros above, and `print_ax`. */
export function portPrograms(oracle: Oracle) {
  const run = (instructions: string, request: Request = {}) =>
    oracle.run({ source: MACROS + com(`${instructions} / mov ax,4C00h / int 21h / ${PRINT_AX}`), ...request });

  /** The words that the program prints. It must end, and touch no gap. */
  async function wordsOf(instructions: string, request?: Request): Promise<string> {
    const { outcome, detail, output, caveats } = await run(instructions, request);
    expect([outcome, caveats], detail).toEqual(["completed", []]);
    return output.trim();
  }
  return { run, wordsOf };
}
