; Sends command BL, for CX sectors from number SI at DI, to the driver of drive DL (1 is A:). Gives carry if there is none.
ask_disk:
        mov [disk_request+2], bl
        mov word [disk_request+3], 0
        mov [disk_request+0Eh], di
        mov [disk_request+10h], cs
        mov [disk_request+12h], cx
        mov [disk_request+14h], si
        mov [disk_request+1Ah], si
        mov ah, 30h
        int 21h
        mov si, 12h                     ; the driver's place in a DPB, which moved in DOS 4
        cmp al, 4
        sbb si, -1
        mov ah, 32h
        int 21h
        cmp al, 0FFh
        mov ax, 0Fh
        cmc
        jc disk_done
        mov al, [bx+1]
        mov [cs:disk_request+1], al     ; the unit
        mov al, [bx+si+4]
        mov [cs:disk_request+0Dh], al   ; the media
        lds si, [bx+si]
        push cs
        pop es
        mov bx, disk_request
        mov ax, [si+6]
        call call_disk
        mov ax, [si+8]
        call call_disk
        test byte [cs:disk_request+4], 80h
        jnz disk_done
        mov byte [cs:disk_request+3], 0 ; only an error has a code
disk_done:
        push cs
        pop ds
        ret
call_disk:                              ; at DS:AX
        mov [cs:disk_entry], ax
        mov [cs:disk_entry+2], ds
        push ds
        push si
        call far [cs:disk_entry]
        pop si
        pop ds
        ret
disk_entry:
        dd 0
disk_request:
        db 22, 29 dup 0
