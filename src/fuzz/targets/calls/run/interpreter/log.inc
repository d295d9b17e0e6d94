; Hands the log to the host.

; Writes the log to its file, with a checksum after it, and exits. The host asks again if that goes wrong.
finish: call print_log
.drain: mov ah, 1                       ; keys that no call has read must not reach the shell
        int 16h
        jz .drained
        mov ah, 0
        int 16h
        jmp .drain
.drained:
        cmp byte [log_target], TO_FILE
        jne .exit
        mov bx, 5                       ; every handle may be in use
        mov ah, 3Eh
        call guarded_dos
        mov dx, log_name
        xor cx, cx
        mov ah, 3Ch
        call guarded_dos
        jc .exit
        push ax
        mov di, [log_end]
        mov byte [di], 0
        lea cx, [di-LOG+1]
        shr cx, 1
        mov si, LOG
        call checksum
        stosw
        lea cx, [di-LOG]
        mov dx, LOG
        pop bx
        push bx
        mov ah, 40h
        call guarded_dos
        pop bx
        mov ah, 3Eh
        call guarded_dos
.exit:  mov ax, 4C00h
        int 21h

; If the log goes to the console, prints what is new in the log as {HEX} groups. Keeps SI.
print_log:
        cmp byte [log_target], TO_CONSOLE
        jne .done
        push si
.line:  mov si, [log_printed]
        mov cx, [log_end]
        sub cx, si
        jz .printed
        cmp cx, LINE_BYTES
        jbe .start
        mov cx, LINE_BYTES
.start: mov di, line
        mov al, "{"
        stosb
.byte:  mov al, [si]
        times 4 shr al, 1
        call add_digit
        lodsb
        call add_digit
        loop .byte
        mov al, "}"
        stosb
        mov [log_printed], si
        mov dx, line
        mov cx, di
        sub cx, dx
        mov bx, 1
        mov ah, 40h
        call guarded_dos
        jmp .line
.printed:
        pop si
.done:  ret

; AL: a digit in its low half, to store at DI. Changes AL.
add_digit:
        and al, 0Fh
        add al, "0"
        cmp al, "9"
        jbe .store
        add al, "A" - "9" - 1
.store: stosb
        ret
