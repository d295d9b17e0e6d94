; Orders to the devices of kit/driver.inc, which the cases load. What those print is in square brackets.

LOG_REQUESTS equ 0
FAIL         equ 1
GIVE_INPUT   equ 2
BE_BUSY      equ 3
CHANGE_MEDIA equ 4
RAW          equ 0E0h

; order ORDER [, BX]: changes AX and BX.
%macro order 1-2 0
        mov bx, %2
        mov ax, 0C900h + %1
        int 2Fh
%endmacro
