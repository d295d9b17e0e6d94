; BX: a handle. Gives ES:DI at its entry in the system file table, or carry. Changes AX, BX, CX and DX.
find_sft:
        cmp bx, [32h]                   ; the size of the PSP's handle table
        jae .none
        les di, [34h]
        mov dl, [es:di+bx]
        mov dh, 0
        mov ax, 3000h
        int 21h
        mov cx, 35h                     ; an entry is longer from DOS 4 on
        cmp al, 4
        jb .first
        mov cl, 3Bh
.first: mov ah, 52h
        int 21h
        les di, [es:bx+4]
.block: cmp dx, [es:di+4]
        jb .found
        sub dx, [es:di+4]
        les di, [es:di]
        cmp di, -1
        jne .block
.none:  xor ax, ax
        stc
        ret
.found: mov ax, cx
        mul dl
        add di, ax
        add di, 6
        clc
        ret
