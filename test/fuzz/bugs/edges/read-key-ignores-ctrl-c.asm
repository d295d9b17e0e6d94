; AH=08h takes Ctrl-C for a key.
%include "hook.inc"

        only ah, 8
        mov ah, 1
        int 16h
        mov ah, 8
        jz to_dos
        mov ah, 0
        int 16h
        mov ah, 8
        jmp return
        end_driver
