import type { Request } from "../../src/contract/request.js";

/** Its prompt never changes, and it knows one command, which is any line that starts with V. */
export const SMALL_SHELL = `
        org 100h
again:  mov dx, prompt
        call print
        mov ah, 0Ah
        mov dx, line
        int 21h
        mov dx, newline
        call print
        cmp byte [line+1], 0
        je again
        mov dx, version
        cmp byte [line+2], "V"
        je .say
        mov dx, unknown
.say:   call print
        jmp again
print:  mov ah, 9
        int 21h
        ret
prompt:  db 13, 10, "C:\\>$"
newline: db 13, 10, "$"
version: db "Small 0.1", 13, 10, "$"
unknown: db "Not yet", 13, 10, "$"
line:   db 128
        times 130 db 0
`;

export const WITH_SMALL_SHELL = { bootFiles: { "COMMAND.COM": { source: SMALL_SHELL } } } satisfies Request;
