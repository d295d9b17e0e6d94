; A copy does not get the date of its source.
%include "hook.inc"

        only ax, 5701h
        clc
        jmp return
        end_driver
