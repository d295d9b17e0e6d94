import { posix } from "node:path";
import { HELP_FILE } from "../files.js";

export const ATTRIBUTES = "# incbin takes a file byte for byte, so Git must leave line ends alone here.\n* -text\n";

export const EXAMPLE_FILE = "version.asm";

export const EXAMPLE = `; Which version does INT 21h AH=30h report? It prints the major and the minor number in decimal.
        org 100h
        mov ax, 3000h
        int 21h
        push ax
        call digits
        mov dl, '.'
        call put
        pop ax
        mov al, ah
        call digits
        mov dl, 13
        call put
        mov dl, 10
        call put
        mov ax, 4C00h
        int 21h

; Prints AL as two decimal digits. Changes AX and DL.
digits: aam
        add ax, '00'
        push ax
        mov dl, ah
        call put
        pop dx
; Prints DL. Changes AX.
put:    mov ah, 02h
        int 21h
        ret
`;

export function instructions(suite: string, reference: string): string {
  return `# Working against the DOS oracle

The suite in \`${suite}\` holds what a real DOS, the image \`${reference}\`, was measured to do. Work in this order:

1. **Take the task.** One at a time. Say in a sentence what must be true when it is done.
2. **Review the design.** Read the code and the design that it touches, and list what you assume about DOS.
3. **Ask the oracle** about each assumption; never go by memory or a manual. Use the MCP tool \`run_probe\`, or
   \`dos-oracle probe FILE.asm --image ${reference}\`. Ask one question a probe, with controls beside it.
4. **Write the failing test.** Save the probe in \`${suite}\`, run \`dos-oracle record ${suite}\`, and see
   \`dos-oracle gate ${suite}\` fail on it. Files that it needs go in its own \`NAME.case.json\`, under \`files\`.
   It must exit with 0: print what DOS answers, errors too.
5. **Make it pass** by changing the code under test.
6. **Review** your diff, and run \`dos-oracle gate ${suite}\`. You are done only when that passes, or, if
   your task names its cases, when those pass and no other has been lost.

New cases are welcome, and are protected once they are committed. Never write a recording by hand, never accept or
mask a difference, and never change or delete a case, a recording, a fixture or \`oracle.json\`: the gate fails on that,
committed or not. If one is wrong, or you are stuck, write why in \`${posix.join(suite, HELP_FILE)}\` and stop: a person will take over.
`;
}
