; AH=34h points to a byte that is always 0.
%include "hook.inc"

        only ah, 34h
        push cs
        pop es
        mov bx, flag
        jmp return
        db 0
flag:   db 0
        end_driver
