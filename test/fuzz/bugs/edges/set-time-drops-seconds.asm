; AH=2Dh sets second 1 in place of any that is valid.
%include "hook.inc"

        only ah, 2Dh
        cmp dh, 60
        jae to_dos
        push dx
        mov dh, 1
        call_dos
        pop dx
        jmp return
        end_driver
