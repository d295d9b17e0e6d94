; The commands of the character devices of driver.inc, and those that block devices share with them.

unknown:
        call event
        mov ax, FAILED | UNKNOWN_COMMAND
        ret

flush:  mov byte [input], 0
        mov word [next_input], input
event:  call announce
end_event:
        call end_announcement
        mov word [last_printed], 0
        call fail_now
        jnc ok
        ret

peek:   mov si, [next_input]
        mov al, [si]
        cmp al, 0
        jne .give
        mov al, 0Dh
.give:  mov [es:bx+ANSWER], al
poll:   call fail_if_named
        jc .done
        xor ax, ax
        cmp [busy_polls], al
        je .done
        dec byte [busy_polls]
        mov ax, BUSY
.done:  ret

read:   test byte [bp+ATTRIBUTES], CLOCK
        jz .text
        mov dx, give_time
        jmp transfer
.text:  mov dx, give_input
        jmp transfer_in_run

write:  mov dx, take
transfer_in_run:
        mov al, [es:bx+COMMAND]
        cmp [last_printed], bp
        jne transfer_announced
        cmp [last_printed+2], al
        jne transfer_announced
        jmp transfer

write_control:
        mov dx, take
        jmp transfer_announced
read_control:
        mov dx, give_letters
transfer_announced:
        call announce
        call end_announcement
; DX: a routine that moves byte number CX at ES:DI, and may change AX and SI.
transfer:
        xor cx, cx
.next:  xor ax, ax
        cmp cx, [es:bx+COUNT]
        je .done
        cmp dx, give_time
        je .move
        call fail_now
        jc .done
.move:  push es
        les di, [es:bx+BUFFER]
        add di, cx
        call dx
        pop es
        inc cx
        jmp .next
.done:  mov [es:bx+COUNT], cx
        ret

give_time:
        cmp cx, 6
        jae .done
        mov si, cx
        mov al, [time+si]
        stosb
.done:  ret

give_letters:
        mov al, cl
        and al, 0Fh
        add al, "A"
        jmp give
give_input:
        mov si, [next_input]
        lodsb
        cmp al, 0
        je .ended
        mov [next_input], si
        jmp give
.ended: mov al, 0Dh
give:   stosb
        jmp print_data

; A clock takes the time only once the log has begun, since the boot's depends on how long that took.
take:   mov al, [es:di]
        cmp cx, 6
        jae print_data
        test byte [bp+ATTRIBUTES], CLOCK
        jz print_data
        cmp byte [is_logging], 0
        je print_data
        mov si, cx
        mov [time+si], al
; AL: a byte. It is printed in hex unless it is a letter or the like.
print_data:
        cmp al, "<"
        je .hex
        cmp al, " "
        jbe .hex
        cmp al, "z"
        jbe print
.hex:   push ax
        mov al, "<"
        call print
        pop ax
        call print_hex
        mov al, ">"
; AL: a character. Keeps every register.
print:  cmp byte [is_logging], 0
        je .done
        push ax
        push bx
        push bp
        mov ah, 0Eh
        mov bx, 7
        int 10h
        pop bp
        pop bx
        pop ax
.done:  ret

; A function from 60h on marks the second byte of its parameters, and is one that a query denies.
generic:
        cmp byte [is_logging], 0
        je unknown
        call announce_function
        jb .done
        push ds
        lds si, [es:bx+PARAMETERS]
        mov byte [si+1], "G"
        pop ds
.done:  jmp end_event

query:  call announce_function
        jb generic.done
        call end_event
        mov ax, FAILED | UNKNOWN_COMMAND
        ret

; Gives carry for a function below 60h.
announce_function:
        call announce
        mov al, " "
        call print
        mov al, [es:bx+ANSWER]
        call print_hex
        mov al, [es:bx+ANSWER+1]
        call print_hex
        cmp byte [es:bx+ANSWER+1], 60h
        ret
