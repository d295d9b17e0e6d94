; DL: a drive, with 0 for A:. Gives ES:DI at its current directory structure, or carry. Changes AX, BX and CX.
find_cds:
        mov ax, 3000h
        int 21h
        mov cl, 51h                     ; an entry is longer from DOS 4 on
        cmp al, 4
        jb .list
        mov cl, 58h
.list:  mov ah, 52h
        int 21h
        xor ax, ax
        cmp dl, [es:bx+21h]             ; LASTDRIVE
        cmc
        jc .done
        les di, [es:bx+16h]
        mov al, cl
        mul dl
        add di, ax
        clc
.done:  ret
