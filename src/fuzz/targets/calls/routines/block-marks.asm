; ES: a memory block. Marks both ends of each of its paragraphs, up to the 200th. Both routines give carry for a block
; that is not the program's, and change AX, BX, CX and DI.
mark_block:
        call size_of_block
        jc .done
        jcxz .done
.next:  lea ax, [di+0A55Ah]
        mov [es:di], ax
        mov [es:di+14], ax
        add di, 16
        loop .next
        clc
.done:  ret

; Gives BX: how many paragraphs from its start still have their marks.
count_marks:
        xor bx, bx
        call size_of_block
        jc .done
        jcxz .done
.next:  lea ax, [di+0A55Ah]
        cmp [es:di], ax
        jne .end
        cmp [es:di+14], ax
        jne .end
        inc bx
        add di, 16
        loop .next
.end:   clc
.done:  ret

; Gives CX, and 0 in AX and DI.
size_of_block:
        push ds
        mov ax, es
        dec ax
        mov ds, ax
        mov cx, [3]
        cmp cx, 200
        jbe .owner
        mov cx, 200
.owner: mov ax, cs
        cmp [1], ax
        pop ds
        mov ax, 0
        mov di, ax
        je .done
        stc
.done:  ret
