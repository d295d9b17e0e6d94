; AX=5701h succeeds and sets nothing.
%include "hook.inc"

        only ax, 5701h
        clc
        jmp return
        end_driver
