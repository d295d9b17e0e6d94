; Takes INT 21h until the program ends, and counts the calls that come through. Changes AX, BX, DX and ES.
; With AL 0 the handler jumps on to DOS. With any other it calls DOS, and returns with DOS's flags.
hook_dos:
        mov [hook_returns], al
        mov ax, unhook
        xchg ax, [0Ah]                  ; DOS goes there when the program has ended
        mov [unhook_next], ax
        mov ax, cs
        xchg ax, [0Ch]
        mov [unhook_next+2], ax
        mov ax, 3521h
        int 21h
        mov [old_dos], bx
        mov [old_dos+2], es
        mov dx, on_dos
        mov ax, 2521h
        int 21h
        ret

on_dos: pushf
        cmp ah, 59h
        je .pass
        inc word [cs:hook_calls]
        cmp byte [cs:hook_returns], 0
        je .pass
        popf
        sti
        pushf
        cli
        call far [cs:old_dos]
        retf 2
.pass:  popf
        jmp far [cs:old_dos]

unhook: push ds
        mov ds, [cs:hook_zero]
        push word [cs:old_dos]
        push word [cs:old_dos+2]
        pop word [21h*4+2]
        pop word [21h*4]
        pop ds
        jmp far [cs:unhook_next]

hook_calls: dw 0
hook_returns: db 0
hook_zero: dw 0
old_dos: dd 0
unhook_next: dd 0
