; AH=15h does not go on to the next record.
%include "hook.inc"

        only ah, 15h
        xchg bx, dx
        push word [bx+20h]
        xchg bx, dx
        call_dos
        xchg bx, dx
        pop word [bx+20h]
        xchg bx, dx
        jmp return
        end_driver
