; A read that starts with D has the case of its fourth byte changed.
%include "hook.inc"

        only ah, 3Fh
        cmp bx, 5
        jb to_dos
        call_dos
        jc return
        xchg bx, dx
        cmp word [bx], "De"
        jne .done
        xor byte [bx+3], 20h
.done:  xchg bx, dx
        clc
        jmp return
        end_driver
