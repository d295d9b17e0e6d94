; AH=3Ch clears the address of LPT3 and changes the size of memory in the BIOS's data.
%include "hook.inc"

        only ah, 3Ch
        push ds
        push word 40h
        pop ds
        mov word [0Ch], 0
        mov word [13h], 600
        pop ds
        jmp to_dos
        end_driver
