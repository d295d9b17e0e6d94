; No more than 40 files are open at once, whatever FILES says.
%include "hook.inc"

        only ah, 3Dh
        call_dos
        jc return
        push bx
        push di
        push es
        push ax
        mov bx, ax
        mov ax, 1220h
        int 2Fh
        pop ax
        cmp byte [es:di], 40
        cmc
        jnc .done
        mov ah, 3Eh
        call_dos
        mov ax, 4
        stc
.done:  pop es
        pop di
        pop bx
        jmp return
        end_driver
