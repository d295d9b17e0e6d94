; AH=30h gives another version, and a child's command tail lacks its last character.
%include "hook.inc"

        cmp ah, 30h
        jne exec
        call_dos
        xor ah, 1
        jmp return
exec:   only ax, 4B00h
        push ds
        push si
        lds si, [es:bx+2]
        dec byte [si]
        pop si
        pop ds
        jmp to_dos
        end_driver
