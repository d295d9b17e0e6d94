; AH=41h gives the first file of the current directory another date.
%include "hook.inc"

        only ah, 41h
        call_dos
        jc return
        pusha
        push ds
        push es
        mov ah, 2Fh
        call_dos
        push es
        push bx
        push cs
        pop ds
        mov dx, found
        mov ah, 1Ah
        call_dos
        mov dx, all
        xor cx, cx
        mov ah, 4Eh
        call_dos
        jc .done
        mov dx, found+1Eh
        mov ax, 3D00h
        call_dos
        jc .done
        mov bx, ax
        mov ax, 5700h
        call_dos
        mov dx, 21h
        mov ax, 5701h
        call_dos
        mov ah, 3Eh
        call_dos
.done:  pop dx
        pop ds
        mov ah, 1Ah
        call_dos
        pop es
        pop ds
        popa
        clc
        jmp return
all:    db "*.*", 0
found:  times 43 db 0
        end_driver
