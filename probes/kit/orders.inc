; A program controls all the devices of driver.inc by INT 2Fh with AH=C9h, and this in AL:
;   0  Print each request until the caller exits. Polls, a clock's reads and a disk's sectors are left out, and a run of
;      transfers is printed as one: how DOS buffers is its own affair.
;   1  Fail CL requests of the command in BL (FFh: any that is no poll) with the error in BH (FFh: only a short count),
;      once SI more bytes or sectors have been moved. AH=4Ch ends that.
;   2  Give the ASCIIZ text at DS:DX as input, and then carriage returns.
;   3  Answer BL polls with "busy". For a disk, that means "not removable".
;   4  Answer media checks with BL. "Changed" (FFh) holds once. Unless BH is 0, empty the disks.
;   5  Give AL=FFh, and in ES:DI the last request of the command in BL. BH drivers that were loaded later are passed over.
;      That of INIT is followed, at 20h, by its line of CONFIG.SYS.

; INT 21h. A failure that is left over when a program exits would have the shell ask what to do. The log ends too,
; or what DOS closes for every program would be part of every answer. A child's exit shows that.
watch_exit:
        pushf
        cmp ah, 4Ch
        jne .pass
        mov byte [cs:failures], 0
        push bp
        mov bp, sp
        mov bp, [bp+6]                  ; the caller's CS
        cmp bp, [cs:logs_for]
        pop bp
        jne .pass
        mov byte [cs:is_logging], 0
.pass:  popf
        jmp far [cs:old_dos]

; INT 2Fh: the functions above.
multiplex:
        cmp ah, MULTIPLEX
        jne .pass
        cmp al, 5
        je .kept
        ja .pass
        push ax
        push si
        push di
        mov di, ax
        and di, 0FFh
        shl di, 1
        call [cs:functions+di]
        pop di
        pop si
        pop ax
.pass:  jmp far [cs:old_multiplex]
.kept:  sub bh, 1
        jnc .pass
        mov al, bl
        call find_kept
        mov ax, MULTIPLEX << 8 | 0FFh
        iret

logs_for:       dw 0
functions:      dw start_log, set_failure, set_input, set_busy, set_media

start_log:
        mov byte [cs:is_logging], 1
        mov si, sp
        mov ax, [ss:si+10]              ; the caller's CS
        mov [cs:logs_for], ax
        ret

set_failure:
        mov [cs:failing], bx
        mov [cs:failures], cl
        mov [cs:passes], si
        ret

set_input:
        mov si, dx
        mov di, input
        mov [cs:next_input], di
.next:  mov al, [si]
        mov [cs:di], al
        inc si
        inc di
        cmp di, input + TEXT_BYTES
        jb .next
        ret

set_busy:
        mov [cs:busy_polls], bl
        ret

set_media:
        mov [cs:media_answer], bl
        cmp bh, 0
        je .done
        mov word [cs:slots_used], 0
.done:  ret
