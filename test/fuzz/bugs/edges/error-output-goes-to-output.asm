; A write to handle 2 goes to handle 1.
%include "hook.inc"

        only ah, 40h
        only bx, 2
        dec bx
        call_dos
        mov bx, 2
        jmp return
        end_driver
