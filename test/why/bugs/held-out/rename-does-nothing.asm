; AH=56h succeeds and renames nothing.
%include "hook.inc"

        only ah, 56h
        clc
        jmp return
        end_driver
