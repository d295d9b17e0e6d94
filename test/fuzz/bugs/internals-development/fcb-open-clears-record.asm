; AH=0Fh clears the current record, which is for the program to set.
%include "hook.inc"

        only ah, 0Fh
        call_dos
        push bx
        mov bx, dx
        cmp byte [bx], 0FFh
        jne .plain
        add bx, 7
.plain: mov byte [bx+20h], 0
        pop bx
        iret
        end_driver
