; AH=36h writes a word at DS:SI.
%include "hook.inc"

        only ah, 36h
        mov word [si], 1234h
        jmp to_dos
        end_driver
