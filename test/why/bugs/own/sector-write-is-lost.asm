; INT 26h says that it has written, and has not.
%define VECTOR 26h
%include "hook.inc"

        xor ax, ax
        retf
        end_driver
