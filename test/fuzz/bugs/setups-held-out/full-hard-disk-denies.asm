; A write that fills D: gives error 5, in place of a short count.
%include "hook.inc"

        only ah, 40h
        call_dos
        jc return
        cmp ax, cx
        je return
        push ax
        push dx
        mov ax, 4400h
        call_dos
        cmp dl, 3
        pop dx
        pop ax
        clc
        jne return
        fail 5
        end_driver
