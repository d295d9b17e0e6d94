; AX=4408h calls every drive after C: fixed, whatever its driver says.
%include "hook.inc"

        only ax, 4408h
        cmp bl, 4
        jb to_dos
        call_dos
        jc return
        mov ax, 1
        jmp return
        end_driver
