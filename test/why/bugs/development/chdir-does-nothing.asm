; AH=3Bh succeeds and stays where it is.
%include "hook.inc"

        only ah, 3Bh
        clc
        jmp return
        end_driver
