; AH=41h writes over the path that it was given.
%include "hook.inc"

        only ah, 41h
        call_dos
        push si
        mov si, dx
        mov byte [si], 0
        pop si
        jmp return
        end_driver
