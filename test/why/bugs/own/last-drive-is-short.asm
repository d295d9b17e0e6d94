; AH=52h sets the last drive in the list of lists to D:.
%include "hook.inc"

        only ah, 52h
        call_dos
        mov byte [es:bx+21h], 4
        jmp return
        end_driver
