; AH=07h gives the zero of an extended key, and then a zero for its scan code.
%include "hook.inc"

        only ah, 7
        call_dos
        cmp byte [cs:is_second], 0
        mov byte [cs:is_second], 0
        jne .second
        test al, al
        jnz return
        inc byte [cs:is_second]
        jmp return
.second:
        mov al, 0
        jmp return
is_second: db 0
        end_driver
