; The operations that make a call, and note what it has left.

; GATE, FLAGS, then ADDRESS, BYTES of each place that it may write, 0, and HOW IT FAILS: makes a call with the registers
; at "inputs", and logs its record.
; With a GATE of 0 that is INT 21h. Any other is the address of code that makes the call, and then jumps through "return_address".
call_dos:
        mov di, extended
        mov cx, (record_end - extended) / 2
        xor ax, ax
        rep stosw
        lodsw
        or ax, ax
        jnz .gate
        mov ax, dos_gate
.gate:  mov [gate], ax
        lodsw
        mov [saved_si], si
        mov [saved_sp], sp
        push ax
        call prepare_wide
        mov ax, [inputs]
        mov bx, [inputs+2]
        mov cx, [inputs+4]
        mov dx, [inputs+6]
        mov si, [inputs+8]
        mov di, [inputs+10]
        mov bp, [inputs+12]
        mov es, [inputs+16]
        mov ds, [inputs+14]
        popf
        jmp [cs:gate]
dos_gate:
        int 21h
returned:
        mov [cs:outputs+14], ds
        mov [cs:outputs], ax
        mov [cs:stack_change], sp
        mov ax, cs
        mov ds, ax
        mov ss, ax
        mov sp, [saved_sp]
        pushf
        pop word [flags]
        sti
        mov [outputs+2], bx
        mov [outputs+4], cx
        mov [outputs+6], dx
        mov [outputs+8], si
        mov [outputs+10], di
        mov [outputs+12], bp
        mov [outputs+16], es
        sub [stack_change], sp
        call own_segments
        call check_wide
        call check_memory
        lodsw
        call note_failure
        push si
        mov si, record
        mov di, [log_end]
        mov cx, (record_end - record) / 2
        rep movsw
        mov [log_end], di
        pop si
        ret

; Takes the places that the call may write from saved_si, and notes any other change. Gives SI after them.
check_memory:
        mov si, log_target
        mov cx, cells_end - log_target
        mov bx, [saved_si]
.place: call allow
        mov si, [bx]
        mov cx, [bx+2]
        add bx, 4
        or si, si
        jnz .place
        lea bp, [bx-2]
        call find_changes
        mov [changes], ax
        mov si, bp
        jmp own_segments

; AX: how the call fails. Sets has_failed, and if so reads the extended error. Keeps SI.
note_failure:
        mov word [has_failed], 0
        cmp ax, FAILS_BY_CARRY
        jb .done
        ja .by_al
        test byte [flags], CARRY
        jnz .failed
.done:  ret
.by_al: cmp byte [outputs], 0FFh
        jne .done
.failed:
        mov word [has_failed], UNSET
        push si
        xor bx, bx
        mov ah, 59h
        int 21h
        call own_segments
        pop si
        mov [extended], ax
        mov [extended+2], bx
        mov [extended+4], cx
        ret

; VARIABLE, SOURCE: a call that failed leaves the variable not set.
save:   lodsw
        mov di, ax
        lodsw
        mov bx, ax
        mov ax, [bx]
        or ax, [has_failed]
        stosw
        ret

; SEGMENT SOURCE, ADDEND, OFFSET SOURCE, ADDEND: sets the cursor.
point:  call fetch
        mov [cursor+2], ax
        call fetch
        mov [cursor], ax
        ret

; KIND, OFFSET: moves the cursor by OFFSET, and then to what is stored there.
hop:    lodsw
        mov cx, ax
        lodsw
        les di, [cursor]
        add di, ax
        cmp cx, HOP_FAR
        jb .done
        ja .word
        les di, [es:di]
        jmp .done
.word:  mov di, [es:di]
        cmp cx, HOP_NEAR
        je .done
        mov es, di
        xor di, di
.done:  mov [cursor], di
        mov [cursor+2], es
        jmp own_segments

; SEGMENT SOURCE, ADDEND, OFFSET SOURCE, ADDEND, BYTES: logs that memory, after its length.
capture:
        call fetch
        mov dx, ax
        call fetch
        mov bp, ax
        lodsw
        mov cx, ax
        mov di, [log_end]
        stosw
        push si
        mov si, bp
        mov ds, dx
        rep movsb
        call own_segments
        pop si
        mov [log_end], di
        ret

; BYTES SOURCE, ADDEND, MOST BYTES: logs a checksum of each chunk of the buffer's start, after their length.
sum_chunks:
        call fetch
        mov dx, ax
        lodsw
        cmp dx, ax
        jbe .count
        mov dx, ax
.count: mov cl, 6                       ; CHUNK_BYTES, as a shift
        shr dx, cl
        inc dx
        mov di, [log_end]
        mov ax, dx
        shl ax, 1
        stosw
        push si
        mov si, BUFFER
.chunk: mov cx, CHUNK_BYTES / 2
        call checksum
        stosw
        dec dx
        jnz .chunk
        pop si
        mov [log_end], di
        ret

; SI: CX words, at least one. Gives AX, and SI after them. Changes BX and CX.
checksum:
        xor bx, bx
.word:  lodsw
        rol bx, 1
        add bx, ax
        loop .word
        mov ax, bx
        ret
