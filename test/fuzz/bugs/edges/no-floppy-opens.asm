; No file on A: can be opened.
%include "hook.inc"

INVALID_DRIVE equ 0Fh

        only ah, 3Dh
        xchg bx, dx
        cmp word [bx], "A:"
        xchg bx, dx
        jne to_dos
        fail INVALID_DRIVE
        end_driver
