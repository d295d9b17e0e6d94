; AH=4Fh passes over every other entry.
%include "hook.inc"

        only ah, 4Fh
        call_dos
        jc return
        mov ah, 4Fh
        call_dos
        jmp return
        end_driver
