; Takes INT 28h and the timer until the program ends. Changes AX, BX, DX and ES.
; A key in idle_key is typed at the first INT 28h after that, or else by the timer.
hook_idle:
        mov ah, 34h
        int 21h
        mov [in_dos], bx
        mov [in_dos+2], es
        mov ax, unhook_idle
        xchg ax, [0Ah]                  ; DOS goes there when the program has ended
        mov [unhook_idle_next], ax
        mov ax, cs
        xchg ax, [0Ch]
        mov [unhook_idle_next+2], ax
        mov ax, 3528h
        int 21h
        mov [old_idle], bx
        mov [old_idle+2], es
        mov dx, on_idle
        mov ax, 2528h
        int 21h
        mov ax, 351Ch
        int 21h
        mov [old_tick], bx
        mov [old_tick+2], es
        mov dx, on_tick
        mov ax, 251Ch
        int 21h
        ret

; Notes DOS's two flags, and makes a call, as a resident program may do here.
on_idle:
        cmp word [cs:idle_key], 0
        je .pass
        push ax
        push bx
        push es
        les bx, [cs:in_dos]
        mov ax, [es:bx-1]
        mov [cs:idle_seen+2], ax
        mov ah, 19h
        int 21h
        mov [cs:idle_seen+1], al
        mov byte [cs:idle_seen], 1
        call type_idle_key
        pop es
        pop bx
        pop ax
.pass:  jmp far [cs:old_idle]

on_tick:
        cmp word [cs:idle_key], 0
        je .pass
        dec word [cs:idle_ticks]
        jnz .pass
        push ax
        call type_idle_key
        pop ax
.pass:  jmp far [cs:old_tick]

; Changes AX.
type_idle_key:
        push cx
        xor cx, cx
        xchg cx, [cs:idle_key]
        mov ah, 5
        int 16h
        pop cx
        ret

unhook_idle:
        push ds
        mov ds, [cs:idle_zero]
        push word [cs:old_idle]
        push word [cs:old_idle+2]
        pop word [28h*4+2]
        pop word [28h*4]
        push word [cs:old_tick]
        push word [cs:old_tick+2]
        pop word [1Ch*4+2]
        pop word [1Ch*4]
        pop ds
        jmp far [cs:unhook_idle_next]

idle_key: dw 0
idle_ticks: dw 0
idle_seen: db 0, 0, 0, 0                ; whether it was called, the drive, the critical error flag and InDOS
idle_zero: dw 0
in_dos: dd 0
old_idle: dd 0
old_tick: dd 0
unhook_idle_next: dd 0
