; AH=0Fh drops the high word of the size in a plain FCB.
%include "hook.inc"

SIZE_HIGH equ 12h
EXTENDED equ 0FFh

        only ah, 0Fh
        call_dos
        push bx
        mov bx, dx
        cmp byte [bx], EXTENDED
        je .done
        mov word [bx+SIZE_HIGH], 0
.done:  pop bx
        jmp return
        end_driver
