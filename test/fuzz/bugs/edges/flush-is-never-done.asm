; A device that no reference has. It answers an output flush without the done bit.

OUTPUT_FLUSH equ 0Bh

        org 0
        dd -1
        dw 8000h, strategy, interrupt
        db "MYDEVICE"

; ES:BX: the request.
strategy:
        mov word [es:bx+3], 0
        cmp byte [es:bx+2], OUTPUT_FLUSH
        je interrupt
        mov word [es:bx+3], 100h
        cmp byte [es:bx+2], 0
        jne interrupt
        mov word [es:bx+0Eh], driver_end
        mov [es:bx+10h], cs
interrupt:
        retf
driver_end:
