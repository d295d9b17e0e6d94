; AH=22h succeeds and writes nothing.
%include "hook.inc"

        only ah, 22h
        mov al, 0
        jmp return
        end_driver
