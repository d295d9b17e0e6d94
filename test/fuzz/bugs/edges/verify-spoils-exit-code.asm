; After AH=2Eh, the next program to exit has code 9.
%include "hook.inc"

        cmp ah, 2Eh
        jne .other
        mov byte [cs:code], 9
.other: only ah, 4Ch
        or al, [cs:code]
        jmp to_dos
code:   db 0
        end_driver
