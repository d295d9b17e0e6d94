; AH=55h leaves the opcode of CALL 5 out of the new PSP.
%include "hook.inc"

CALL_5 equ 5

        only ah, 55h
        call_dos
        push ds
        mov ds, dx
        mov byte [CALL_5], 0
        pop ds
        iret
        end_driver
