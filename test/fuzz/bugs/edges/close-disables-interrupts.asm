; AH=3Eh returns with interrupts off.
%include "hook.inc"

        only ah, 3Eh
        call_dos
        cli
        retf 2
        end_driver
