; An open for reading and writing cuts the file to nothing.
%include "hook.inc"

        only ah, 3Dh
        test al, 3
        jz to_dos
        call_dos
        jc return
        push ax
        push bx
        push cx
        mov bx, ax
        mov cx, 0
        mov ah, 40h
        call_dos
        pop cx
        pop bx
        pop ax
        clc
        jmp return
        end_driver
