; After AH=62h, and until the next call, the program is its own parent. The right one is the shell, wherever that lies.
%include "hook.inc"

PSP_PARENT equ 16h

        call swap_parent
        mov word [cs:changed_psp], 0
        only ah, 62h
        call_dos
        mov [cs:changed_psp], bx
        mov [cs:other_parent], bx
        call swap_parent
        iret

; Exchanges other_parent with the parent of changed_psp, if there is one. Keeps every register.
swap_parent:
        cmp word [cs:changed_psp], 0
        je .done
        push ds
        mov ds, [cs:changed_psp]
        push word [PSP_PARENT]
        push word [cs:other_parent]
        pop word [PSP_PARENT]
        pop word [cs:other_parent]
        pop ds
.done:  ret

changed_psp:    dw 0
other_parent:   dw 0
        end_driver
