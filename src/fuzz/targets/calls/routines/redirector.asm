; A network redirector that gives drive E: until the program ends. Every name on it is a file of 100 bytes, and every
; search finds two. It notes what DOS asks at remote_notes, and fails with remote_error unless that is 0.
REMOTE_DRIVE    equ 4
REMOTE_SIZE     equ 100

; Gives carry if DOS has no room for the drive. Changes AX, BX, CX, DX, SI, DI and ES.
start_redirector:
        mov ax, 5D06h
        int 21h
        mov [cs:sda], si
        mov [cs:sda+2], ds
        push cs
        pop ds
        jc .none
        mov ax, 3000h
        int 21h
        mov di, 51h * REMOTE_DRIVE
        cmp al, 4
        jb .list
        mov di, 58h * REMOTE_DRIVE
        mov word [sda_name], 9Eh
.list:  mov ah, 52h
        int 21h
        cmp byte [es:bx+21h], REMOTE_DRIVE
        ja .free
.none:  xor ax, ax
        stc
        ret
.free:  les bx, [es:bx+16h]
        add di, bx
        test byte [es:di+44h], 0C0h
        jnz .none
        mov [remote_cds], di
        mov [remote_cds+2], es
        mov word [es:di], "E:"
        mov word [es:di+2], "\"
        mov word [es:di+43h], 0C000h    ; a network drive
        mov word [es:di+4Fh], 2
        mov ax, stop_redirector
        xchg ax, [0Ah]                  ; DOS goes there when the program has ended
        mov [stop_redirector_next], ax
        mov ax, cs
        xchg ax, [0Ch]
        mov [stop_redirector_next+2], ax
        mov ax, 352Fh
        int 21h
        mov [old_multiplex], bx
        mov [old_multiplex+2], es
        mov dx, redirector
        mov ax, 252Fh
        int 21h
        clc
        ret

stop_redirector:
        push ds
        push bx
        lds bx, [cs:remote_cds]
        mov word [bx+43h], 0
        mov ds, [cs:remote_zero]
        push word [cs:old_multiplex]
        push word [cs:old_multiplex+2]
        pop word [2Fh*4+2]
        pop word [2Fh*4]
        pop bx
        pop ds
        jmp far [cs:stop_redirector_next]

; INT 2Fh. Each routine gets DS:SI at the swappable data area, BP at the saved registers, and the others as DOS set them.
redirector:
        cmp ax, 1100h
        jne .other
        mov al, 0FFh
        iret
.other: push si
        mov si, remote_functions
.find:  cmp ax, [cs:si]
        je .ours
        add si, 5
        cmp si, remote_notes
        jb .find
        pop si
        jmp far [cs:old_multiplex]
.ours:  push ds
        push bp
        mov bp, sp
        sti
        cld
        call note_request
        push word [cs:si+2]
        lds si, [cs:sda]
        mov ax, [cs:remote_error]
        cmp word [bp-2], remote_close
        je .run
        or ax, ax
        jnz .fail
.run:   call [bp-2]
        jnc .done
.fail:  stc
.done:  mov sp, bp
        pop bp
        pop ds
        pop si
        retf 2

; SI: the entry of remote_functions. Changes AX and DS.
note_request:
        push bx
        push cx
        push si
        push di
        push es
        mov bl, [cs:si+4]
        push cs
        pop es
        mov di, [cs:remote_notes]
        or di, di
        jnz .add
        push ax
        mov di, remote_notes
        mov cx, remote_notes_end - remote_notes
        mov al, 0
        rep stosb
        pop ax
        xor di, di
.add:   cmp di, 4
        jae .done
        mov [cs:remote_asked+di], al
        inc word [cs:remote_notes]
        test bl, 4
        jz .name
        mov ax, [bp+12]                 ; the word that DOS has pushed
        mov [cs:remote_word], ax
.name:  lds si, [cs:sda]
        add si, [cs:sda_name]
        mov di, remote_name
        test bl, 1
        call .copy
        add si, 80h
        mov di, remote_new_name
        test bl, 2
        call .copy
.done:  pop es
        pop di
        pop si
        pop cx
        pop bx
        ret
.copy:  jz .copied
        push si
        mov cx, 31
.byte:  lodsb
        stosb
        or al, al
        loopnz .byte
        pop si
.copied:
        ret

remote_create:
        mov ax, 2
        xor si, si
        jmp remote_fill
remote_extended_open:
        mov cx, 1
        mov ax, 2
        jmp remote_existing
remote_open:
        mov al, [bp+12]
        mov ah, 0
remote_existing:
        mov si, REMOTE_SIZE
remote_fill:
        and word [es:di+2], 8000h       ; it is for an FCB
        or [es:di+2], ax
        push cx
        push si
        push di
        push cs
        pop ds
        add di, 4
        mov si, remote_sft
        mov cx, 27h
        rep movsb
        pop di
        pop word [es:di+11h]
        pop cx
        push es
        push di
        push ss
        pop ds
        mov ax, 120Ch                   ; DOS sets the owner
        int 2Fh
        pop di
        pop es
remote_done:
        clc
        ret

remote_close:
        mov ax, 1208h                   ; DOS counts the handles down
        int 2Fh
        cmp ax, 1
        jne remote_done
        mov word [es:di], 0
        ret

remote_read:
        call note_transfer
        mov ax, [es:di+11h]
        sub ax, [es:di+15h]
        jb .past
        cmp word [es:di+17h], 0
        je .within
.past:  xor ax, ax
.within:
        cmp cx, ax
        jbe .fill
        mov cx, ax
.fill:  push cx
        push di
        push es
        les di, [si+0Ch]
        mov al, "r"
        rep stosb
        pop es
        pop di
        pop cx
        add [es:di+15h], cx
        clc
        ret

remote_write:
        call note_transfer
        jcxz .size
        lds si, [si+0Ch]
        lodsb
        mov [cs:remote_data], al
.size:  add [es:di+15h], cx
        mov ax, [es:di+15h]
        jcxz .set
        cmp ax, [es:di+11h]
        jbe remote_done
.set:   mov [es:di+11h], ax
        clc
        ret

note_transfer:
        mov [cs:remote_word], cx
        mov ax, [es:di+15h]
        mov [cs:remote_position], ax
        ret

remote_seek:
        mov ax, dx
        mov dx, cx
        add ax, [es:di+11h]
        adc dx, 0
        clc
        ret

remote_attributes:
        mov ax, 20h
        xor bx, bx
        mov di, REMOTE_SIZE
        ret

; It also asks DOS for the caller's registers and for the drive's flags, which only a redirector can.
remote_space:
        mov ax, 1218h
        int 2Fh
        mov al, [si+6]
        mov [cs:remote_data], al
        mov ax, REMOTE_DRIVE
        push ax
        mov ax, 1217h
        int 2Fh
        pop ax
        mov ax, [si+43h]
        mov [cs:remote_word], ax
        mov ax, 0F804h
        mov bx, 1000
        mov cx, 512
        mov dx, 250
        clc
        ret

remote_first:
        push si
        lds si, [si+0Ch]
        mov byte [si], 80h + REMOTE_DRIVE
        mov word [si+0Dh], 0
        pop si
        mov ds, [cs:sda+2]
remote_next:
        push cx
        push di
        push es
        les di, [si+0Ch]
        inc word [es:di+0Dh]
        mov al, [es:di+0Dh]
        add di, 15h
        push cs
        pop ds
        mov si, remote_entry
        mov cx, 32
        rep movsb
        add [es:di-32+6], al
        pop es
        pop di
        pop cx
        cmp al, 3
        cmc
        mov ax, 12h
        ret

; AX, the routine, and what to note: 1 the name, 2 the new name, 4 the word on the stack.
%macro remote 3
        dw 1100h + %1, %2
        db %3
%endmacro
remote_functions:
        remote 01h, remote_done, 1      ; remove directory
        remote 03h, remote_done, 1      ; make directory
        remote 05h, remote_done, 1      ; change directory
        remote 06h, remote_close, 0
        remote 07h, remote_done, 0      ; commit
        remote 08h, remote_read, 0
        remote 09h, remote_write, 0
        remote 0Ah, remote_done, 0      ; lock
        remote 0Bh, remote_done, 0      ; unlock
        remote 0Ch, remote_space, 0
        remote 0Eh, remote_done, 5      ; set attributes
        remote 0Fh, remote_attributes, 1
        remote 11h, remote_done, 3      ; rename
        remote 13h, remote_done, 1      ; delete
        remote 16h, remote_open, 5
        remote 17h, remote_create, 5
        remote 18h, remote_create, 5
        remote 19h, remote_first, 1
        remote 1Bh, remote_first, 1
        remote 1Ch, remote_next, 0
        remote 1Eh, remote_done, 4      ; AH=5Fh
        remote 1Fh, remote_done, 4      ; AH=5Eh
        remote 21h, remote_seek, 0
        remote 25h, remote_done, 4      ; the printer's mode
        remote 2Eh, remote_extended_open, 1

remote_notes: dw 0                      ; how many requests. A program sets it to 0 to start afresh
remote_asked: db 0, 0, 0, 0
remote_word: dw 0
remote_position: dw 0
remote_data: db 0
remote_name: times 32 db 0
remote_new_name: times 32 db 0
remote_notes_end:
remote_error: dw 0
remote_sft: db 20h                      ; from its attributes on
        dw 8040h + REMOTE_DRIVE, 0, 0, 0, 6000h, 1A21h
        db 15 dup 0, "REMOTE  TXT"
remote_entry: db "REMOTE0 TXT", 20h, 10 dup 0
        dw 6000h, 1A21h, 0, REMOTE_SIZE, 0
remote_zero: dw 0
remote_cds: dd 0
sda:    dd 0
sda_name: dw 92h                        ; where it has the first name: later from DOS 4 on
old_multiplex: dd 0
stop_redirector_next: dd 0
