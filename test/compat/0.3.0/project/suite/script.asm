; Waits for a key on a text screen, and then for another on a picture.
        org 100h
        mov dx, ready
        mov ah, 09h
        int 21h
        mov ah, 00h
        int 16h
        mov ax, 0013h
        int 10h
        mov ax, 0C0Fh
        xor bx, bx
        mov cx, 10
        mov dx, 10
        int 10h
        mov ah, 00h
        int 16h
        mov ax, 0003h
        int 10h
        ret
ready:  db "Ready$"
