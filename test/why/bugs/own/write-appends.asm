; AH=40h writes to the end of a program's file, wherever its position is.
%include "hook.inc"
%include "shell.inc"

        only ah, 40h
        cmp bx, 5
        jb to_dos
        spare_shell
        pusha
        mov ax, 4202h
        xor cx, cx
        xor dx, dx
        call_dos
        popa
        jmp to_dos
        end_driver
