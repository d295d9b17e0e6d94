; An SFT has the access mode of AH=3Dh without its sharing mode.
%include "hook.inc"

        only ah, 3Dh
        call_dos
        jc return
        pusha
        push es
        mov bx, ax
        mov ax, 1220h
        int 2Fh
        mov bl, [es:di]
        mov bh, 0
        mov ax, 1216h
        int 2Fh
        and byte [es:di+2], 8Fh
        pop es
        popa
        clc
        jmp return
        end_driver
