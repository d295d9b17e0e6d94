; AH=4Dh gives 1 for an exit code of 0.
%include "hook.inc"

        only ah, 4Dh
        call_dos
        or al, 1
        clc
        jmp return
        end_driver
