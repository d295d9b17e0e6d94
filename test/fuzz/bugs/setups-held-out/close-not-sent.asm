; A driver is not told of AH=3Eh: the bit that asks for opens and closes is cleared in each character device during it.
%include "hook.inc"

        only ah, 3Eh
        call swap_bits
        call_dos
        pushf
        call swap_bits
        popf
        jmp return

; Exchanges bit 11 of each character device's attributes with bit 10, which has no meaning. Keeps every register.
swap_bits:
        push ax
        push bx
        push es
        mov ah, 52h
        call_dos
        add bx, 22h
.next:  mov al, [es:bx+5]
        test al, 80h
        jz .skip
        test al, 0Ch
        jpe .skip
        xor byte [es:bx+5], 0Ch
.skip:  les bx, [es:bx]
        cmp bx, -1
        jne .next
        pop es
        pop bx
        pop ax
        ret
        end_driver
