; Runs a list of operations that follows this code, and logs all that each DOS call returns. It needs only an 8086.
; ../compile.ts writes the list and ../log.ts reads the log: ../layout.ts has the addresses and numbers that they share.
; An operation is a word that picks a routine, then that routine's words. Each routine gets DS and ES as CS, and SI at
; its words, and leaves SI after them. It may change any other register.

        cpu 8086
        org 100h

LOG             equ 2E00h
LOG_LIMIT       equ 6200h               ; no step starts beyond this
BUFFER          equ 6800h
BUFFER_BYTES    equ 9100h
line            equ BUFFER - 100h
REGISTERS       equ 9                   ; AX BX CX DX SI DI BP DS ES
UNSET           equ 0FFFFh
FILLER          equ 0EEEEh
PATTERN_BYTES   equ 23
CHUNK_BYTES     equ 64
LINE_BYTES      equ 32
OWN_PARAGRAPHS  equ 2000h
ARENA_END       equ 4000h
STAY_MASKED     equ 0A0h                ; IRQ 5 and 7
UPPER_JUNK      equ 5AA5h
FAILS_BY_CARRY  equ 1
FAILS_BY_AL     equ 2
HOP_FAR         equ 1                   ; 0 adds, and 3 follows a segment
HOP_NEAR        equ 2
REPLY_FAIL      equ 3
CARRY           equ 1
TO_FILE         equ 0
TO_CONSOLE      equ 1                   ; each record as it is made. With any other target, the log stays in memory
UNWATCHED       equ 3                   ; the program's memory is not watched either

        jmp near start
log_target:     db TO_FILE
first_step:     dw 0
zero:           dw 0
own_segment:    dw 0
reply:          dw 0                    ; to the next critical error
cursor:         dw 0, 0                 ; a far pointer
stack_word:     dw 0
return_address: dw returned
log_end:        dw LOG

; The record of a call, as it goes into the log.
record:
step:           dw 0
inputs:         times REGISTERS dw 0
outputs:        times REGISTERS dw 0
flags:          dw 0
stack_change:   dw 0
extended:       dw 0, 0, 0              ; AX, BX and CX of AH=59h
critical_count: db 0
break_count:    db 0
critical_ax:    dw 0
critical_di:    dw 0
changes:        db 0, 0, 0              ; not 0 if it has changed the program's memory; the BIOS's data; an IRQ's mask
                db 0
wide_changes:   dw 0                    ; a bit for each of EAX, EBX, ECX, EDX, ESI, EDI, EBP, FS and GS
record_end:

has_failed:     dw 0
gate:           dw 0
next_step:      dw 0
saved_si:       dw 0
saved_sp:       dw 0
log_printed:    dw LOG
is_386:         dw 0
irq_masks:      dw 0
cells_end:
log_name:       db "C:\FUZZ.LOG", 0
pattern:        db "abcdefghijklmnopqrstuvw"
junk:           dw 0, 0B1B2h, 0C1C2h, 0D1D2h, 5152h, 6162h, 7172h

operations:     dw finish, begin_step, need, need_subdirectory, set_word, set_byte, copy_word, fill, fill_pattern
                dw call_dos, save, capture, sum_chunks, make_arena, type_key, set_dta, point, hop

; A batch puts each case's image in place at the first DOS call, so nothing before that may change the image.
start:  cld
        mov di, BUFFER
        mov cx, BUFFER_BYTES / 2
        mov ax, FILLER
        rep stosw
        mov dx, critical_error
        mov ax, 2524h
        int 21h
        mov dx, control_c
        mov ax, 2523h
        int 21h
        mov ah, 2Ah
        int 21h
        call own_segments
        mov [own_segment], cs
        call detect_386
        mov di, LOG                     ; the log starts with CS and today's date
        mov ax, cs
        stosw
        mov ax, cx
        stosw
        mov ax, dx
        stosw
        mov [log_end], di
        mov si, [first_step]
.next:  lodsw
        mov bx, ax
        shl bx, 1
        call [operations+bx]
        jmp .next

; Changes no register but DS and ES.
own_segments:
        push cs
        pop ds
        push cs
        pop es
        cld
        ret

; INT 24h.
critical_error:
        inc byte [cs:critical_count]
        mov [cs:critical_ax], ax
        mov [cs:critical_di], di
        mov al, REPLY_FAIL
        xchg al, [cs:reply]
        iret

; INT 23h.
control_c:
        inc byte [cs:break_count]
        iret

%include "prepare.inc"
%include "call.inc"
%include "wide.inc"
%include "log.inc"
%include "../../routines/watch.asm"
