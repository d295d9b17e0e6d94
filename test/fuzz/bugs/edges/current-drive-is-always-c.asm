; AH=36h takes drive 0 for C:, whichever drive is current.
%include "hook.inc"

DRIVE_C equ 3

        only ah, 36h
        only dl, 0
        mov dl, DRIVE_C
        jmp to_dos
        end_driver
