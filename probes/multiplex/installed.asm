; Which installation checks of INT 2Fh does a plain system answer?
; Controls: AH=C0h, which nothing uses.
%include "probe.inc"

%macro check 2
        xor bx, bx
        mov ax, %2 << 8
        int 2Fh
        show %1, al
%endmacro

        check "control", 0C0h
        check "PRINT", 01h
        check "DRIVER.SYS support", 08h
        check "SHARE", 10h
        check "redirector", 11h
        check "DOS itself", 12h
        check "NLSFUNC", 14h
        check "XMS", 43h
        check "APPEND", 0B7h
