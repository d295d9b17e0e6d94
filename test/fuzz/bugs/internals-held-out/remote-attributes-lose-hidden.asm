; AX=4301h drops the hidden bit for a file on a remote drive.
%include "hook.inc"

        only ax, 4301h
        pusha
        mov bx, dx
        mov ax, [bx]
        mov bl, 0
        cmp ah, ":"
        jne .ask
        mov bl, al
        and bl, 1Fh
.ask:   mov ax, 4409h
        call_dos
        jc .local
        test dh, 10h
        jz .local
        popa
        push cx
        and cl, 0FDh
        call_dos
        pop cx
        jmp return
.local: popa
        jmp to_dos
        end_driver
