; Walks the memory chain. Gives CX: how many blocks are this program's; SI: how many are free, from its own on;
; DL: the mark of the last; and DH: 1 if that ends where the BIOS says that memory does. Changes AX, BX, DI and ES.
walk_mcbs:
        mov ah, 52h
        int 21h
        mov bx, [es:bx-2]
        xor cx, cx
        xor si, si
        mov di, cs
.block: mov es, bx
        cmp [es:1], di
        jne .other
        inc cx
.other: cmp bx, di
        jb .next
        cmp word [es:1], 0
        jne .next
        inc si
.next:  mov dl, [es:0]
        stc
        adc bx, [es:3]
        jc .end
        cmp dl, "M"
        je .block
.end:   int 12h
        times 6 shl ax, 1
        sub ax, bx
        cmp ax, 2                       ; DOS may keep a paragraph for the link to upper memory
        mov dh, 0
        adc dh, dh
        ret
