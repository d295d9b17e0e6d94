; INT 25h reads one sector too few, if it is asked for several.
%define VECTOR 25h
%include "hook.inc"

        cmp cx, 1
        jle to_dos
        dec cx
        jmp to_dos
        end_driver
