; A seek from the start says that it is there, and does not move.
%include "hook.inc"
%include "shell.inc"

        only ax, 4200h
        spare_shell
        mov ax, dx
        mov dx, cx
        clc
        jmp return
        end_driver
