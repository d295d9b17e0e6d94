; Gives the list of lists in ES:BX, or carry before DOS 4, where it has no count of buffers.
long_list_of_lists:
        mov ah, 52h
        int 21h
        push bx
        mov ah, 30h
        int 21h
        pop bx
        cmp al, 4
        mov ax, 1
        ret
