; AL: a character above 7Fh. Gives it in upper case, by the routine that AH=38h names. Changes AH, BX and DX.
map_case:
        push ax
        mov dx, country
        mov ax, 3800h
        int 21h
        pop ax
        jc .done
        call far [country+12h]
.done:  ret

country: times 34 db 0
