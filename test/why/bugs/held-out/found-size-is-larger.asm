; AH=4Eh gives a size that is two bytes too large.
%include "hook.inc"

        only ah, 4Eh
        call_dos
        jc return
        push ax
        push bx
        push es
        mov ah, 2Fh
        call_dos
        add word [es:bx+1Ah], 2
        pop es
        pop bx
        pop ax
        clc
        jmp return
        end_driver
