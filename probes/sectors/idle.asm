; Which calls run INT 28h while they wait for a key, and what is InDOS then?
; Controls: AH=08h. The timer types Enter two ticks after each call begins.
%include "probe.inc"

%macro wait_in 2+
        mov word [seen], 0
        mov byte [ticks], 2
        dos %2
        mov dx, [seen]
        show %1, was_called=dl, in_dos=dh
%endmacro

        dos 34h
        mov [in_dos], bx
        mov [in_dos+2], es
        dos 3528h
        push es
        push bx
        dos 351Ch
        push es
        push bx
        dos 2528h, dx=idle
        dos 251Ch, dx=tick
        wait_in "control, AH=08h", 08h
        wait_in "AH=07h", 07h
        wait_in "AH=0Ah", 0Ah, dx=line
        wait_in "AH=3Fh", 3Fh, bx=0, cx=4, dx=line
        pop dx
        pop ds
        dos 251Ch
        pop dx
        pop ds
        dos 2528h
        finish

idle:   push ax
        push bx
        push ds
        lds bx, [cs:in_dos]
        mov ah, [bx]
        mov al, 1
        mov [cs:seen], ax
        pop ds
        pop bx
        pop ax
        iret

tick:   cmp byte [cs:ticks], 0
        je .done
        dec byte [cs:ticks]
        jnz .done
        push ax
        push cx
        mov cx, 1C0Dh
        mov ah, 5
        int 16h
        pop cx
        pop ax
.done:  iret

in_dos: dd 0
seen:   dw 0
ticks:  db 0
line:   db 2, 0, 0, 0
