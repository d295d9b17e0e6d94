; SI: a name of 8 characters. Gives ES:DI at the header of that character device, or carry. Changes AX, BX, CX and DX.
find_device:
        mov ah, 52h
        int 21h
        lea di, [bx+22h]                ; NUL is the first
        mov dx, 100
        cld
.header:
        test byte [es:di+5], 80h
        jz .next
        push si
        push di
        add di, 0Ah
        mov cx, 8
        repe cmpsb
        pop di
        pop si
        je .done
.next:  les di, [es:di]
        dec dx
        jz .none
        cmp di, -1
        jne .header
.none:  xor ax, ax
        stc
.done:  ret
