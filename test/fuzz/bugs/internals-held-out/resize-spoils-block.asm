; AH=4Ah changes the first byte of a block that is no PSP.
%include "hook.inc"

        only ah, 4Ah
        call_dos
        jc return
        cmp word [es:0], 20CDh
        je .done
        not byte [es:0]
.done:  clc
        jmp return
        end_driver
