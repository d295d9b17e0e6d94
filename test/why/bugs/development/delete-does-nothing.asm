; AH=41h succeeds and deletes nothing.
%include "hook.inc"

        only ah, 41h
        clc
        jmp return
        end_driver
