; In a read, Ignore from INT 24h is taken for Fail.
%include "hook.inc"

        only ah, 3Fh
        push ds
        push word 0
        pop ds
        push dword [24h*4]
        pop dword [cs:theirs]
        mov word [24h*4], ours
        mov [24h*4+2], cs
        pop ds
        call_dos
        push ds
        push word 0
        pop ds
        push dword [cs:theirs]
        pop dword [24h*4]
        pop ds
        jmp return
ours:   pushf
        call far [cs:theirs]
        cmp al, 0
        jne .done
        mov al, 3
.done:  iret
theirs: dd 0
        end_driver
