; Calls INT 21h while the memory block after the program's own has no mark.
call_on_broken_chain:
        call flip_mark
        int 21h
flip_mark:
        pushf
        push ax
        push ds
        mov ax, cs
        dec ax
        mov ds, ax
        stc
        adc ax, [3]
        mov ds, ax
        not byte [0]
        pop ds
        pop ax
        popf
        ret
