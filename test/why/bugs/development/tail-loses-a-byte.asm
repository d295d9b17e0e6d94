; A child's command tail lacks its last character.
%include "hook.inc"

        only ax, 4B00h
        push ds
        push si
        push bx
        lds si, [es:bx+2]
        mov bl, [si]
        mov bh, 0
        cmp bl, 2
        jb .short
        dec byte [si]
        mov byte [si+bx], 13
.short: pop bx
        pop si
        pop ds
        jmp to_dos
        end_driver
