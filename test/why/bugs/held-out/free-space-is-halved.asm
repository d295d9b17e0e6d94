; AH=36h gives half of the free clusters.
%include "hook.inc"

        only ah, 36h
        call_dos
        shr bx, 1
        jmp return
        end_driver
