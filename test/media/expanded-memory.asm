; Fills two pages of expanded memory, in turn through one window, and has DOS write a sector of each to OUT.TXT.
; Then has DOS read A:IN.TXT into the window, and adds that too. The exit code is 0, or the manager's error.
        org 100h
EMS     equ 67h
BYTES   equ 512

%macro ems 1
        mov ax, %1
        int EMS
        test ah, ah
        jnz exit
%endmacro

        ems 4100h                       ; BX = the page frame
        mov es, bx
        mov bx, 2
        ems 4300h                       ; DX = a handle of BX pages
        mov bp, dx
        xor bx, bx
fill:   ems 4400h                       ; logical page BX in the first window
        lea ax, [bx + 'a']
        xor di, di
        mov cx, BYTES
        rep stosb
        xor bl, 1
        jnz fill

        mov ah, 3Ch
        mov dx, output
        int 21h
        mov si, ax
        xor bx, bx
save:   mov dx, bp
        ems 4400h
        mov ah, 40h
        call transfer
        xor bl, 1
        jnz save

        mov ax, 3D00h
        mov dx, input
        int 21h
        push si
        mov si, ax
        mov ah, 3Fh
        call transfer
        pop si
        mov ah, 40h
        call transfer
        mov dx, bp
        ems 4500h
exit:   mov al, ah
        mov ah, 4Ch
        int 21h

; Reads or writes, as AH says, between the file SI and the window. Keeps all registers.
transfer: pusha
        push ds
        push es
        pop ds
        mov bx, si
        mov cx, BYTES
        xor dx, dx
        int 21h
        pop ds
        popa
        ret

output: db "OUT.TXT", 0
input:  db "A:IN.TXT", 0
