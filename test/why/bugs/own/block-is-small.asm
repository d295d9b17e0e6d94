; AH=48h gives a program a block that is one paragraph short.
%include "hook.inc"
%include "shell.inc"

        only ah, 48h
        spare_shell
        dec bx
        call_dos
        inc bx
        jmp return
        end_driver
