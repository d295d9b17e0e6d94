; AH=56h leaves a block of memory under owner 8.
%include "hook.inc"

        only ah, 56h
        pusha
        push es
        mov bx, 1
        mov ah, 48h
        call_dos
        jc .done
        dec ax
        mov es, ax
        mov word [es:1], 8
.done:  pop es
        popa
        jmp to_dos
        end_driver
