; AX=4301h also hides the file.
%include "hook.inc"

        only ax, 4301h
        push cx
        or cl, 2
        call_dos
        pop cx
        jmp return
        end_driver
