; AH=3Ch changes the time-out of LPT3 in the BIOS's data.
%include "hook.inc"

        only ah, 3Ch
        push ds
        push word 40h
        pop ds
        inc byte [7Ah]
        pop ds
        jmp to_dos
        end_driver
