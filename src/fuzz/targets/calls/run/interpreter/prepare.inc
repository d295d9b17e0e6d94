; The operations that set a call up: its registers, its buffers and the state of DOS.

; INDEX, NEXT STEP: puts junk in the registers of the call to come.
begin_step:
        call print_log
        cmp word [log_end], LOG_LIMIT
        jae finish
        lodsw
        mov [step], ax
        lodsw
        mov [next_step], ax
        push si
        mov si, junk
        mov di, inputs
        mov cx, REGISTERS - 2
        rep movsw
        mov ax, cs
        stosw
        stosw
        pop si
        mov word [reply], REPLY_FAIL
        ret

; VARIABLE: leaves out the rest of the step if it is not set.
need:   lodsw
        mov bx, ax
        cmp word [bx], UNSET
        jne return
skip:   mov si, [next_step]
return: ret

; Leaves out the rest of the step in a root directory, where each system has files of its own.
need_subdirectory:
        push si
        mov si, line
        mov byte [si], 0
        mov dl, 0
        mov ah, 47h
        int 21h
        call own_segments
        pop si
        cmp byte [line], 0
        je skip
        ret

; ADDRESS, VALUE
set_word:
        lodsw
        mov di, ax
        movsw
        ret

; ADDRESS, VALUE
set_byte:
        lodsw
        mov di, ax
        lodsw
        stosb
        ret

; ADDRESS, SOURCE, ADDEND
copy_word:
        lodsw
        mov di, ax
        call fetch
        stosw
        ret

; Takes SOURCE, ADDEND from SI, and gives their sum in AX. Changes BX.
fetch:  lodsw
        mov bx, ax
        lodsw
        add ax, [bx]
        ret

; WORDS: marks the buffer as not written.
fill:   lodsw
        mov cx, ax
        mov di, BUFFER
        mov ax, FILLER
        rep stosw
        ret

; BYTES: puts at least so many of the pattern in the buffer, by doubling what is there.
fill_pattern:
        lodsw
        push si
        mov si, pattern
        mov di, BUFFER
        mov cx, PATTERN_BYTES
        add ax, di
.copy:  rep movsb
        mov dx, ax
        sub dx, di
        jbe .done
        mov si, BUFFER
        mov cx, di
        sub cx, si
        cmp cx, dx
        jbe .copy
        mov cx, dx
        jmp .copy
.done:  pop si
        ret

; Takes all free memory but a fixed amount after our own block, so that every system has the same to give out.
make_arena:
        push si
        mov bx, ARENA_END
        call resize
.take:  mov bx, 0FFFFh
        mov ah, 48h
        int 21h
        mov ah, 48h
        clc
        int 21h
        jnc .take
        mov bx, OWN_PARAGRAPHS
        call resize
        pop si
        ret

; BX: the new size of our own block.
resize: call own_segments
        mov ah, 4Ah
        int 21h
        jmp own_segments

; KEY: puts it in the BIOS's buffer.
type_key:
        lodsw
        mov cx, ax
        mov ah, 5
        int 16h
        ret

; ADDRESS
set_dta:
        lodsw
        mov dx, ax
        mov ah, 1Ah
; Calls INT 21h, and keeps SI, DS and ES whatever DOS does.
guarded_dos:
        push si
        clc
        int 21h
        pop si
        jmp own_segments
