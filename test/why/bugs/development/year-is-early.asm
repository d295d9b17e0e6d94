; AH=2Ah gives the year before.
%include "hook.inc"

        only ah, 2Ah
        call_dos
        dec cx
        jmp return
        end_driver
