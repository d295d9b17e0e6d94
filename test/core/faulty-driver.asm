; A device driver that runs the macro `fault` whenever INT 21h is called with AH = FAULTY, and then passes the call on.
; The macro may change every register. `real_dos` calls DOS itself, and `sector` is 512 bytes to work in.

%macro real_dos 0
        pushf
        call    far [cs:dos]
%endmacro

        dd      -1
        dw      8000h, strategy, finish
        db      "FAULTY$$"

int21:  cmp     ah, FAULTY
        jne     .chain
        pusha
        push    ds
        push    es
        push    cs
        pop     ds
        fault
        pop     es
        pop     ds
        popa
.chain: jmp     far [cs:dos]

dos:    dd      0
sector: times 512 db 0

; Is called once, with the request in ES:BX.
strategy:
        mov     word [es:bx + 3], 0100h
        mov     word [es:bx + 14], strategy
        mov     [es:bx + 16], cs
        push    ds
        push    0
        pop     ds
        push    dword [21h * 4]
        pop     dword [cs:dos]
        mov     word [21h * 4], int21
        mov     [21h * 4 + 2], cs
        pop     ds
finish: retf
