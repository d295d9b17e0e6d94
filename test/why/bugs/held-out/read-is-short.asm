; A read of 512 bytes or more from a file says that it read one less.
%include "hook.inc"
%include "shell.inc"

        only ah, 3Fh
        spare_shell
        cmp bx, 5
        jb to_dos
        call_dos
        jc return
        cmp ax, 512
        jb .done
        dec ax
.done:  clc
        jmp return
        end_driver
