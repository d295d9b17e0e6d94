; DL: a drive, with 0 for A:. Gives ES:DI at its drive parameter block, or carry. ES:SI is what follows the size of a FAT,
; which is a byte up to DOS 3 and a word from DOS 4 on. All three change AX, BX and CX.
find_dpb:
        call dpb_tail
        mov ah, 52h
        int 21h
        les di, [es:bx]
        mov cx, 26
.block: cmp [es:di], dl
        je dpb_found
        mov bx, si
        les di, [es:di+bx+8]
        cmp di, -1
        loopne .block
no_dpb: xor ax, ax
        stc
        ret

; The same for the block that AH=32h gives.
get_dpb:
        call dpb_tail
        push dx
        inc dx
        mov ah, 32h
        int 21h
        pop dx
        push ds
        pop es
        push cs
        pop ds
        mov di, bx
        cmp al, 0
        jne no_dpb
dpb_found:
        add si, di
        clc
        ret

dpb_tail:
        mov ax, 3000h
        int 21h
        mov si, 11h
        cmp al, 4
        sbb si, 0
        ret
