; INT 26h reports success for a write that has failed.
%define VECTOR 26h
%include "hook.inc"

        call_dos
        add sp, 2
        clc
        retf
        end_driver
