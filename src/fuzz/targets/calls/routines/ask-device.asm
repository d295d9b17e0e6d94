; Sends command BL, for CX bytes at DI, to the character device whose name is the 8 bytes at DX. Gives carry if there is none.
ask_device:
        mov [device_request+2], bl
        mov word [device_request+3], 0
        mov byte [device_request+0Dh], 0
        mov [device_request+0Eh], di
        mov [device_request+10h], cs
        mov [device_request+12h], cx
        mov ah, 52h
        int 21h
        add bx, 22h                     ; NUL, the first of the chain
next_device:
        mov si, dx
        lea di, [bx+0Ah]
        mov cx, 8
        repe cmpsb
        je device_found
        les bx, [es:bx]
        cmp bx, -1
        jne next_device
        mov ax, 2
        stc
        ret
device_found:
        mov si, bx
        push es
        pop ds
        push cs
        pop es
        mov bx, device_request
        mov ax, [si+6]
        call call_device
        mov ax, [si+8]
        call call_device
        push cs
        pop ds
        test byte [device_request+4], 80h
        jnz device_done
        mov byte [device_request+3], 0  ; only an error has a code
device_done:
        ret
; The same, but the request goes to NUL if there is no such device.
ask_device_or_nul:
        push bx
        push cx
        push di
        call ask_device
        pop di
        pop cx
        pop bx
        jnc device_done
        mov dx, nul_device
        jmp ask_device
nul_device:
        db "NUL     "
call_device:                            ; at DS:AX
        mov [cs:device_entry], ax
        mov [cs:device_entry+2], ds
        push ds
        push si
        call far [cs:device_entry]
        pop si
        pop ds
        ret
device_entry:
        dd 0
device_request:
        db 22, 21 dup 0
