; INT 2Fh AX=1213h leaves a "z" as it is.
%define VECTOR 2Fh
%include "hook.inc"

        only ax, 1213h
        push bp
        mov bp, sp
        cmp byte [bp+8], "z"
        pop bp
        jne to_dos
        mov al, "z"
        iret
        end_driver
