; The block devices of driver.inc. Only sectors that were written take memory, so a disk may be of any size.

SLOTS           equ 80 * 512 / (largest_sector > 512 ? largest_sector : 512)
KEY_BYTES       equ 6
LONG_SECTORS    equ 2                   ; an attribute
CHANGED         equ 0FFh
SECTOR          equ 14h
LONG_SECTOR     equ 1Ah
COMPAQ_LENGTH   equ 18h                 ; such a request has 32 bits at SECTOR
WRITE_FAULT     equ 0Ah
NO_SUCH_SECTOR  equ 8
; A BPB.
SECTOR_BYTES    equ BPB
CLUSTER_SECTORS equ BPB + 2
MEDIA           equ BPB + 10
FAT_SECTORS     equ BPB + 11
TOTAL_SECTORS   equ BPB + 21
BPB_BYTES       equ 25
FAT16_FROM      equ 4087

slots_used:     dw 0
key:            dw 0, 0, 0              ; a sector, and the device's address plus the unit
keys:           times SLOTS * KEY_BYTES db 0

check_media:
        mov al, [media_answer]
        mov [es:bx+BUFFER], al
        cmp al, CHANGED
        jne .answered
        mov byte [media_answer], 1
        mov byte [is_new_disk], 1
        mov word [es:bx+BUFFER+1], no_label
        mov [es:bx+BUFFER+3], cs
.answered:
        call fail_if_named
        jc .done
        xor ax, ax
.done:  ret

no_label:       db "NO NAME", 0

; It is printed only after a change of disk. DOS may ask at other times, or not.
build_bpb:
        lea ax, [bp+BPB]
        mov [es:bx+COUNT], ax
        mov [es:bx+COUNT+2], cs
        shr byte [is_new_disk], 1
        jnc check_media.answered
        call announce
        call end_announcement
        jmp check_media.answered

removable:
        call announce
        call end_announcement
        jmp poll

; It answers that the unit goes by the second letter.
logical:
        call event
        mov byte [es:bx+UNIT], 2
        ret

read_sectors:
        mov dx, read_sector
        jmp move_sectors
write_sectors:
        mov dx, write_sector
; DX: a routine that moves the sector of "key" at ES:DI, gives a status in AX, and may change CX, SI and DI.
move_sectors:
        call set_key
        xor cx, cx
.next:  xor ax, ax
        cmp cx, [es:bx+COUNT]
        je .done
        mov si, [key]
        cmp si, [bp+TOTAL_SECTORS]
        mov si, [key+2]
        sbb si, [bp+TOTAL_SECTORS+2]
        mov ax, FAILED | NO_SUCH_SECTOR
        jnc .done
        call fail_now
        jc .done
        push es
        push cx
        call find_buffer
        call dx
        pop cx
        pop es
        test ax, ax
        jnz .done
        inc cx
        add word [key], 1
        adc word [key+2], 0
        jmp .next
.done:  mov [es:bx+COUNT], cx
        ret

; Sets "key" to the request's first sector. Changes AX and CX.
set_key:
        mov ax, bp
        add al, [es:bx+UNIT]
        adc ah, 0
        mov [key+4], ax
        mov ax, [es:bx+SECTOR]
        mov cx, [es:bx+SECTOR+2]
        cmp byte [es:bx], COMPAQ_LENGTH
        je .done
        xor cx, cx
        test byte [bp+ATTRIBUTES], LONG_SECTORS
        jz .done
        cmp ax, -1
        jne .done
        mov ax, [es:bx+LONG_SECTOR]
        mov cx, [es:bx+LONG_SECTOR+2]
.done:  mov [key], ax
        mov [key+2], cx
        ret

; Gives in ES:DI the place of the request's sector number CX. Changes AX and SI.
find_buffer:
        push dx
        mov ax, [bp+SECTOR_BYTES]
        mul cx
        pop dx
        les di, [es:bx+BUFFER]
        add di, ax
        ret

; Gives in SI the bytes of the sector of "key". With carry there are none, and SI is the next free slot. Changes AX and CX.
find_slot:
        push es
        push di
        push cs
        pop es
        xor ax, ax
        mov di, keys
        mov si, sectors
.next:  cmp ax, [slots_used]
        stc
        je .done
        push si
        push di
        mov si, key
        mov cx, KEY_BYTES
        repe cmpsb
        pop di
        pop si
        je .done
        inc ax
        add di, KEY_BYTES
        add si, largest_sector
        jmp .next
.done:  pop di
        pop es
        ret

read_sector:
        call find_slot
        mov cx, [bp+SECTOR_BYTES]
        jc .unwritten
        rep movsb
        jmp ok
.unwritten:
        push di
        xor ax, ax
        rep stosb
        pop di
        cmp [key+2], ax
        jne .done
        mov ax, [key]
        sub ax, 1
        jb .boot
        jz .fat
        cmp ax, [bp+FAT_SECTORS]
        jne .done
.fat:   mov al, [bp+MEDIA]
        stosb
        mov ax, -1
        stosw
        push dx
        mov ax, [bp+TOTAL_SECTORS]
        mov dx, [bp+TOTAL_SECTORS+2]
        mov cl, [bp+CLUSTER_SECTORS]
        div cx
        pop dx
        cmp ax, FAT16_FROM
        jb .done
        mov byte [es:di], 0FFh
.done:  jmp ok
.boot:  mov si, boot_start
        mov cl, 11
        rep movsb
        lea si, [bp+BPB]
        mov cl, BPB_BYTES
        rep movsb
        jmp ok

boot_start:     db 0EBh, 0FEh, 90h, "IBM  3.3"

; A sector of zeros needs no slot.
write_sector:
        call find_slot
        jnc .copy
        push di
        mov cx, [bp+SECTOR_BYTES]
        xor ax, ax
        repe scasb
        pop di
        je .done
        mov ax, FAILED | WRITE_FAULT
        cmp word [slots_used], SLOTS
        je .done
        push di
        mov al, KEY_BYTES
        mul byte [slots_used]
        mov di, ax
        inc word [slots_used]
  %assign word_at 0
  %rep KEY_BYTES / 2
        mov ax, [key+word_at]
        mov [keys+di+word_at], ax
    %assign word_at word_at + 2
  %endrep
        pop di
.copy:  mov cx, [bp+SECTOR_BYTES]
        xchg si, di
        push es
        pop ds
        push cs
        pop es
        rep movsb
        push cs
        pop ds
        xor ax, ax
.done:  ret
