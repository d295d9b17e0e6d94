; A program's second FCB has no drive.
%include "hook.inc"

SECOND_FCB equ 0Ah

        only ax, 4B00h
        push ds
        push si
        lds si, [es:bx+SECOND_FCB]
        mov byte [si], 0
        pop si
        pop ds
        jmp to_dos
        end_driver
