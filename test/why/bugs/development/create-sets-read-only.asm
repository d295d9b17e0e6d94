; AH=3Ch makes each file read-only.
%include "hook.inc"

        only ah, 3Ch
        push cx
        or cl, 1
        call_dos
        pop cx
        jmp return
        end_driver
