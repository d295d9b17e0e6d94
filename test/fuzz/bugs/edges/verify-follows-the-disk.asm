; AH=54h gives a part of the count of free clusters, which is never 0 or 1, in place of the flag.
%include "hook.inc"

        only ah, 54h
        push bx
        push cx
        push dx
        mov ah, 36h
        mov dl, 3
        call_dos
        mov al, bl
        or al, 80h
        mov ah, 54h
        pop dx
        pop cx
        pop bx
        iret
        end_driver
