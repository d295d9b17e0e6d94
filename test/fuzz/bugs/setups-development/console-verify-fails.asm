; A CON driver that leaves all to the one before it, but takes a write with verify for unknown.

        bits 16
        org 0

        dd -1
        dw 8013h, strategy, interrupt
        db "CON     "

request:        dd 0
old_strategy:   dd 0
old_interrupt:  dd 0

strategy:
        mov [cs:request], bx
        mov [cs:request+2], es
        retf

interrupt:
        push ax
        push bx
        push es
        les bx, [cs:request]
        cmp byte [es:bx+2], 0
        je init
        mov word [es:bx+3], 8103h
        cmp byte [es:bx+2], 9
        je done
        mov word [es:bx+3], 0
        call far [cs:old_strategy]
        call far [cs:old_interrupt]
done:   pop es
        pop bx
        pop ax
        retf

init:   mov word [es:bx+3], 100h
        mov word [es:bx+0Eh], init
        mov [es:bx+10h], cs
        mov ah, 52h
        int 21h
        les bx, [es:bx+0Ch]
        mov ax, [es:bx+6]
        mov [cs:old_strategy], ax
        mov ax, [es:bx+8]
        mov [cs:old_interrupt], ax
        mov [cs:old_strategy+2], es
        mov [cs:old_interrupt+2], es
        jmp done
