; A write to a file that starts with 4 has a 5 there on the disk.
%include "hook.inc"

        only ah, 40h
        cmp bx, 5
        jb to_dos
        xchg bx, dx
        cmp word [bx], "42"
        xchg bx, dx
        jne to_dos
        xchg bx, dx
        inc byte [bx]
        xchg bx, dx
        call_dos
        xchg bx, dx
        dec byte [bx]
        xchg bx, dx
        jmp return
        end_driver
