; Gives in CX how many more files can be open at once, with a table of handles that has room for 250.
count_files:
        push word [32h]
        push word [34h]
        push word [36h]
        mov word [32h], 250
        mov word [34h], many_handles
        mov [36h], cs
        xor cx, cx
next_open:
        mov ax, 3D00h
        mov dx, null_device
        int 21h
        jc all_open
        inc cx
        jmp next_open
all_open:
        xor bx, bx
next_close:
        mov ah, 3Eh
        int 21h
        inc bx
        cmp bx, cx
        jb next_close
        pop word [36h]
        pop word [34h]
        pop word [32h]
        ret
null_device:
        db "NUL", 0
many_handles:
        times 250 db 0FFh
