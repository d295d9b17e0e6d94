; A device driver that takes INT 21h, or VECTOR if that is defined.
; The source that includes it supplies the handler, and ends with "end_driver".

%ifndef VECTOR
%define VECTOR 21h
%endif

        bits 16
        org 0

CHARACTER       equ 8000h
STATUS_DONE     equ 100h
REQUEST_COMMAND equ 2
REQUEST_STATUS  equ 3
REQUEST_END     equ 0Eh

; only REGISTER, VALUE: leaves any other call to DOS.
%macro only 2
        cmp %1, %2
        jne to_dos
%endmacro

; Has DOS do the call, and comes back with its registers and flags.
%macro call_dos 0
        pushf
        call far [cs:old_vector]
%endmacro

; fail ERROR: returns that error without asking DOS.
%macro fail 1
        mov ax, %1
        stc
        jmp return
%endmacro

%macro end_driver 0
driver_end:
%endmacro

        dd -1
        dw CHARACTER, strategy, interrupt
        db "PLANTED$"

request:        dd 0
old_vector:     dd 0

; ES:BX: the request.
strategy:
        mov [cs:request], bx
        mov [cs:request+2], es
        retf

; Keeps every register.
interrupt:
        push ax
        push bx
        push ds
        lds bx, [cs:request]
        mov word [bx+REQUEST_STATUS], STATUS_DONE
        cmp byte [bx+REQUEST_COMMAND], 0
        jne .done
        mov word [bx+REQUEST_END], driver_end
        mov [bx+REQUEST_END+2], cs
        xor ax, ax
        mov ds, ax
        mov ax, handler
        xchg ax, [VECTOR*4]
        mov [cs:old_vector], ax
        mov ax, cs
        xchg ax, [VECTOR*4+2]
        mov [cs:old_vector+2], ax
.done:  pop ds
        pop bx
        pop ax
        retf

; Passes the call on, with the caller's carry flag.
to_dos:
        push bp
        mov bp, sp
        ror byte [bp+6], 1
        rol byte [bp+6], 1
        pop bp
        jmp far [cs:old_vector]

; Returns to the caller with the registers and the carry flag as they are.
return:
        push bp
        mov bp, sp
        rcr byte [bp+6], 1
        rol byte [bp+6], 1
        pop bp
        iret

handler:
