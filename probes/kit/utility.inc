; A program that has a system's own SHARE, SUBST or JOIN do its work, and prints nothing of what that says. See docs/areas.md.
; Its tail is one of "SHARE ...", "SUBST E: C:\DIR" and "JOIN A: C:\DIR". Where the system has no SUBST or JOIN, it
; makes their entry in the table of current directories itself. Where it has no SHARE, it says so and exits with 99.

        cpu 8086
        org 100h

ENVIRONMENT     equ 2Ch
TAIL            equ 80h
LIST_CDS        equ 16h
LIST_LASTDRIVE  equ 21h
LIST_JOINED     equ 34h
CDS_FLAGS       equ 43h
CDS_DPB         equ 45h
CDS_CLUSTER     equ 49h
CDS_ROOT        equ 4Fh
PHYSICAL        equ 4000h
JOINED          equ 2000h
SUBSTITUTED     equ 1000h
NOT_SET_UP      equ 99

        mov sp, stack_top
        mov bx, (stack_top - $$ + 100h + 15) / 16
        mov ah, 4Ah
        int 21h
        call run_quietly
        cmp word [TAIL+2], "SH"
        jne redirect
        mov ax, 1000h
        int 2Fh
        cmp al, 0FFh
        je exit
        mov dx, no_share
        mov ah, 9
        int 21h
        mov ax, 4C00h | NOT_SET_UP
        int 21h

redirect:
        mov di, TAIL
        mov al, ":"
        mov cx, 80h
        repne scasb
        mov al, [di-2]
        lea si, [di+1]                  ; the path
        call find_cds
        jnc exit
        test word [es:di+CDS_FLAGS], JOINED | SUBSTITUTED
        jnz exit
        cmp word [TAIL+2], "SU"
        je substitute
        test word [es:di+CDS_FLAGS], PHYSICAL
        jz exit
        or word [es:di+CDS_FLAGS], JOINED
        call store_path
        mov ah, 52h
        int 21h
        inc byte [es:bx+LIST_JOINED]
exit:   mov ax, 4C00h
        int 21h

substitute:
        push di
        mov al, [si]
        call find_cds
        mov ax, [es:di+CDS_DPB]
        mov dx, [es:di+CDS_DPB+2]
        pop di
        mov [es:di+CDS_DPB], ax
        mov [es:di+CDS_DPB+2], dx
        mov word [es:di+CDS_FLAGS], PHYSICAL | SUBSTITUTED
        mov word [es:di+CDS_CLUSTER], -1
        call store_path
        mov [es:di+CDS_ROOT], bx
        jmp exit

; Copies the rest of the tail, from SI, to ES:DI. Gives its length in BX.
store_path:
        mov bx, -1
.next:  inc bx
        mov al, [si+bx]
        mov [es:di+bx], al
        cmp al, 0Dh
        jne .next
        mov byte [es:di+bx], 0
        ret

; AL: a drive's letter. Gives its entry in ES:DI and carry, unless it lies beyond LASTDRIVE. Keeps SI.
find_cds:
        sub al, "A"
        push ax
        mov ah, 30h
        int 21h
        mov dl, 51h                     ; an entry's size, which grew in DOS 4
        cmp al, 4
        jb .sized
        mov dl, 58h
.sized: mov ah, 52h
        int 21h
        pop ax
        cmp al, [es:bx+LIST_LASTDRIVE]
        pushf
        les di, [es:bx+LIST_CDS]
        mul dl
        add di, ax
        popf
        ret

; Gives the tail to the shell that COMSPEC names, with NUL for its output and its errors. Sets DS and ES to CS.
run_quietly:
        mov si, TAIL
        lodsb
        add [command], al
        mov di, command + 3
        mov cx, 80h
        rep movsb
        mov ax, 3D01h
        mov dx, nul
        int 21h
        mov bx, ax
        mov cx, 1
        call redirect_output
        mov [block+4], cs
        mov [block+8], cs
        mov [block+12], cs
        mov ds, [ENVIRONMENT]
        xor si, si
.next:  cmp byte [si], 0
        je .done
        mov dx, si
        mov di, comspec
        mov cx, 8
        repe cmpsb
        xchg dx, si
        je .run
.skip:  lodsb
        cmp al, 0
        jne .skip
        jmp .next
.run:   mov bx, block
        mov ax, 4B00h
        int 21h
.done:  mov ax, cs
        mov ss, ax
        mov sp, stack_top - 2
        mov ds, ax
        mov es, ax
        xor bx, bx                      ; standard input is the console too
        mov cx, 1
; Makes handles 1 and 2 copies of the one in BX. CX is 1.
redirect_output:
        mov ah, 46h
        int 21h
        inc cx
        mov ah, 46h
        int 21h
        ret

nul:            db "NUL", 0
comspec:        db "COMSPEC="
no_share:       db "SET-UP FAILED: this system has no SHARE, or it does not load", 0Dh, 0Ah, "$"
block:          dw 0, command, 0, 5Ch, 0, 6Ch, 0
command:        db 2, "/C"
                times 80h + 200h db 0
                align 2
stack_top:
