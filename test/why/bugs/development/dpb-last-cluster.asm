; The DPB of AH=32h is a copy whose last cluster is 100.
%include "hook.inc"

        only ah, 32h
        call_dos
        cmp al, 0
        jne return
        push cx
        push si
        push di
        push es
        push cs
        pop es
        mov si, bx
        mov di, copy
        mov cx, 21h
        cld
        rep movsb
        pop es
        pop di
        pop si
        pop cx
        push cs
        pop ds
        mov bx, copy
        mov word [bx+0Dh], 100
        jmp return
copy:   times 21h db 0
        end_driver
