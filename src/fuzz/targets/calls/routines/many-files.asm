; Makes CX empty files in the current directory, from FILEAA on. Gives carry if one fails. Changes AX, BX, CX and DX.
make_files:
        mov word [many_name+4], "AA"
.next:  push cx
        xor cx, cx
        mov dx, many_name
        mov ah, 3Ch
        int 21h
        pop cx
        jc .done
        mov bx, ax
        mov ah, 3Eh
        int 21h
        inc byte [many_name+5]
        cmp byte [many_name+5], "Z"
        jbe .count
        mov byte [many_name+5], "A"
        inc byte [many_name+4]
.count: loop .next
        clc
.done:  ret

many_name: db "FILEAA", 0
