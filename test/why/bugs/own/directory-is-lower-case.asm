; AH=47h gives a path whose first letter is in lower case.
%include "hook.inc"

        only ah, 47h
        call_dos
        jc return
        cmp byte [si], 0
        je return
        or byte [si], 20h
        jmp return
        end_driver
