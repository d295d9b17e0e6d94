; AH=3Eh says that it has closed a program's file, and leaves it open.
%include "hook.inc"
%include "shell.inc"

        only ah, 3Eh
        spare_shell
        clc
        jmp return
        end_driver
