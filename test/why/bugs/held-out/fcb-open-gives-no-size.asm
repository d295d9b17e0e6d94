; AH=0Fh gives a file size of 0.
%include "hook.inc"

        only ah, 0Fh
        call_dos
        xchg bx, dx
        mov dword [bx+10h], 0
        xchg bx, dx
        jmp return
        end_driver
