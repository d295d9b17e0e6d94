; AH=0Eh counts no drive beyond P:.
%include "hook.inc"

        only ah, 0Eh
        call_dos
        cmp al, 16
        jbe .done
        mov al, 16
.done:  iret
        end_driver
