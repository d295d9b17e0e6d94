; Puts BX in DOS's table of lead bytes, as its one range: BL to BH, or none with 0. A driver for double-byte text does
; that. Gives carry if there is no table. Changes AX and SI.
set_lead_bytes:
        push ds
        mov si, -1
        mov ax, 6300h
        int 21h
        cmp si, -1
        cmc
        jc .done
        mov [si], bx
        mov word [si+2], 0
.done:  pop ds
        mov ax, 0
        ret
