; AH=48h has no memory for a program.
%include "hook.inc"
%include "shell.inc"

        only ah, 48h
        spare_shell
        mov bx, 0
        fail 8
        end_driver
