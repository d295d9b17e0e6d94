; AH=40h inverts the first byte of what it has written to a file.
%include "hook.inc"

        only ah, 40h
        cmp bx, 5
        jb to_dos
        jcxz to_dos
        call_dos
        push si
        mov si, dx
        not byte [si]
        pop si
        jmp return
        end_driver
