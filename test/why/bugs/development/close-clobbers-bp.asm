; AH=3Eh on a file clears BP.
%include "hook.inc"
%include "shell.inc"

        only ah, 3Eh
        spare_shell
        cmp bx, 5
        jb to_dos
        call_dos
        mov bp, 0
        jmp return
        end_driver
