; AH=4Eh also finds system files when it is asked for hidden ones.
%include "hook.inc"

HIDDEN equ 2
SYSTEM equ 4

        only ah, 4Eh
        test cl, HIDDEN
        jz to_dos
        push cx
        or cl, SYSTEM
        call_dos
        pop cx
        jmp return
        end_driver
