; AH=26h does not copy the command tail.
%include "hook.inc"

        only ah, 26h
        call_dos
        push ds
        mov ds, dx
        mov word [80h], 0
        pop ds
        iret
        end_driver
