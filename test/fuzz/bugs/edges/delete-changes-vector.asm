; AH=41h changes a vector that nothing uses, so no later call shows it.
%include "hook.inc"

        only ah, 41h
        push ds
        push word 0
        pop ds
        inc word [62h*4]
        pop ds
        jmp to_dos
        end_driver
