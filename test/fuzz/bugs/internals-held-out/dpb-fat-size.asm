; The DPB of AH=32h has one sector too many for each FAT.
%include "hook.inc"

        only ah, 32h
        call_dos
        cmp al, 0
        jne .done
        pusha
        push es
        push cs
        pop es
        mov si, bx
        mov di, copy
        mov cx, 21h
        cld
        rep movsb
        pop es
        popa
        push cs
        pop ds
        mov bx, copy
        inc byte [bx+0Fh]
.done:  iret
copy:   times 21h db 0
        end_driver
