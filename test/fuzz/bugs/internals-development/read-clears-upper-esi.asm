; AH=3Fh clears the upper half of ESI.
%include "hook.inc"

        only ah, 3Fh
        movzx esi, si
        jmp to_dos
        end_driver
