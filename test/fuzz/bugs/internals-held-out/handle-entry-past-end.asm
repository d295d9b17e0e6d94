; INT 2Fh AX=1220h accepts the handle after the last.
%define VECTOR 2Fh
%include "hook.inc"

        only ax, 1220h
        only bx, 20
        dec bx
        call_dos
        inc bx
        inc di
        jmp return
        end_driver
