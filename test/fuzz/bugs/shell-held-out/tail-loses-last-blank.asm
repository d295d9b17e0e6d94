; A blank at the end of a command line does not reach the program.
%include "hook.inc"

TAIL equ 2

        only ax, 4B00h
        push ds
        push si
        push bx
        lds si, [es:bx+TAIL]
        mov bl, [si]
        mov bh, 0
        cmp bl, 1
        jbe .done
        cmp byte [si+bx], " "
        jne .done
        mov byte [si+bx], 0Dh
        dec byte [si]
.done:  pop bx
        pop si
        pop ds
        jmp to_dos
        end_driver
