; AH=19h tells a program that the current drive is E:.
%include "hook.inc"
%include "shell.inc"

        only ah, 19h
        spare_shell
        mov al, 4
        jmp return
        end_driver
