; AH=4Ch hangs once AH=68h has been called.
%include "hook.inc"

        cmp ah, 68h
        jne .other
        mov byte [cs:called], 1
.other: only ah, 4Ch
        only byte [cs:called], 1
        jmp $
called: db 0
        end_driver
