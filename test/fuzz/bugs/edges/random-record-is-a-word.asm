; AH=24h drops the third byte of a plain FCB's random record number.
%include "hook.inc"

RANDOM_HIGH equ 23h
EXTENDED equ 0FFh

        only ah, 24h
        call_dos
        push bx
        mov bx, dx
        cmp byte [bx], EXTENDED
        je .done
        mov byte [bx+RANDOM_HIGH], 0
.done:  pop bx
        jmp return
        end_driver
