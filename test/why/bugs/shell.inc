; Leaves to DOS the calls of the shell, told by the name in its MCB, and those of the boot, whose PSP has no MCB.
; Keeps every register.
%macro spare_shell 0
        push ax
        push bx
        push ds
        mov ah, 62h
        call_dos
        dec bx
        mov ds, bx
        inc bx
        cmp [1], bx
        setne al
        cmp dword [8], "COMM"
        sete ah
        test ax, ax
        pop ds
        pop bx
        pop ax
        jnz to_dos
%endmacro
