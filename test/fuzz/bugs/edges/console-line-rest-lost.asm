; A short read of handle 0 takes the whole line, and drops the rest of it.
%include "hook.inc"

LINE_BYTES equ 20

        only ah, 3Fh
        only bx, 0
        cmp cx, LINE_BYTES
        jae to_dos
        call_dos
        jc return
        cmp ax, cx
        jne .done
        push ax
        push cx
        push dx
        push ds
        push cs
        pop ds
        mov dx, rest
        mov cx, LINE_BYTES
        mov ah, 3Fh
        call_dos
        pop ds
        pop dx
        pop cx
        pop ax
.done:  clc
        jmp return
rest:   times LINE_BYTES db 0
        end_driver
