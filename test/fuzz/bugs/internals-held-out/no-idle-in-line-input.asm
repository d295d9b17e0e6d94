; AH=0Ah never calls INT 28h.
%include "hook.inc"

        only ah, 0Ah
        push ds
        push word 0
        pop ds
        push dword [28h*4]
        pop dword [cs:theirs]
        mov word [28h*4], ours
        mov [28h*4+2], cs
        pop ds
        call_dos
        push ds
        push word 0
        pop ds
        push dword [cs:theirs]
        pop dword [28h*4]
        pop ds
ours:   iret
theirs: dd 0
        end_driver
