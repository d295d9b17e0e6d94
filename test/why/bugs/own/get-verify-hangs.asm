; AH=54h never returns to a program.
%include "hook.inc"
%include "shell.inc"

        only ah, 54h
        spare_shell
        sti
        jmp $
        end_driver
