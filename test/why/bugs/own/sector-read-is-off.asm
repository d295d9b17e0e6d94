; INT 25h reads the next sector.
%define VECTOR 25h
%include "hook.inc"

        inc dx
        jmp to_dos
        end_driver
