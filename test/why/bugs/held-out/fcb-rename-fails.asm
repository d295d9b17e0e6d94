; AH=17h always fails.
%include "hook.inc"

        only ah, 17h
        mov al, 0FFh
        jmp return
        end_driver
