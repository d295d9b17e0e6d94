; INT 5, as IBM's technical reference describes it: prints the screen's text on LPT1, by INT 10h and INT 17h.
; Keeps all registers. The byte at 50:0 is BUSY while it prints, and afterwards 0, or FFh after an error.
; It runs at any offset. print-screen.ts holds its bytes.
STATUS  equ 100h
LAST_ROW equ 84h
BUSY    equ 1
PRINTER_ERRORS equ 29h                  ; time-out, I/O error and out of paper

        pusha
        push ds
        push 40h
        pop ds
        cmp byte [STATUS], BUSY
        je done
        mov byte [STATUS], BUSY
        sti
        mov ah, 0Fh                     ; AH = columns, BH = page
        int 10h
        mov bl, ah
        mov ah, 3
        int 10h
        push dx                         ; the cursor
        xor dx, dx
row:    mov al, 13
        call print
        mov al, 10
        call print
        jnz restore
        cmp dh, [LAST_ROW]
        ja restore
cell:   mov ah, 2
        int 10h
        mov ah, 8
        int 10h
        test al, al
        jnz .shown
        mov al, ' '
.shown: call print
        jnz restore
        inc dx
        cmp dl, bl
        jne cell
        mov dl, 0
        inc dh
        jmp row
restore: pop dx
        neg cl
        sbb cl, cl
        mov [STATUS], cl
        mov ah, 2
        int 10h
done:   pop ds
        popa
        iret

; Prints AL. Gives the printer's errors in CL, and ZF set if there are none. Changes AX.
print:  push dx
        xor dx, dx
        mov ah, 0
        int 17h
        pop dx
        mov cl, ah
        and cl, PRINTER_ERRORS
        ret
