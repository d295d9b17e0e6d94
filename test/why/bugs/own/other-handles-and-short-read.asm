; AH=3Dh gives a program a higher handle than it need, which is harmless. A read of 6 bytes gives only 5.
%include "hook.inc"
%include "shell.inc"

        spare_shell
        cmp ah, 3Dh
        je open
        only ah, 3Fh
        only cx, 6
        dec cx
        call_dos
        inc cx
        jmp return

open:   call_dos
        jc return
        push bx
        mov bx, ax
        mov ah, 45h
        call_dos
        push ax
        mov ah, 3Eh
        call_dos
        pop ax
        pop bx
        jmp return
        end_driver
