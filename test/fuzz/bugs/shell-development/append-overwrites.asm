; ">>" writes from the start of the file: in one that was opened for writing, a seek to the end goes nowhere.
%include "hook.inc"

        cmp ah, 3Dh
        jne seek
        mov [cs:access], al
seek:   only ax, 4202h
        test byte [cs:access], 3
        jz to_dos
        mov al, 0
        jmp to_dos
access: db 0
        end_driver
