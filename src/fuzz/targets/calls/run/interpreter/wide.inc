; What only a 386 has: the upper halves of the registers, FS and GS. A PC with one also has two interrupt controllers.

; Sets is_386. An 8086 cannot clear bit 15 of the flags, and a 286 cannot set bit 14. Changes AX.
detect_386:
        pushf
        mov ax, 4000h
        push ax
        popf
        pushf
        pop ax
        popf
        and ah, 0C0h
        cmp ah, 40h
        jne .done
        inc word [is_386]
.done:  ret

        cpu 386

; Fills them with junk, and notes the memory and the masks of the IRQs. Changes every register but the segments of the 8086.
prepare_wide:
        cmp word [is_386], 0
        je .done
        cmp byte [log_target], UNWATCHED
        je .masks
        call remember
.masks: call read_irq_masks
        and al, STAY_MASKED             ; a kernel that masks one may have done so since the boot
        out 21h, al
        mov [irq_masks], ax
        mov eax, UPPER_JUNK * 10001h
        mov ebx, eax
        mov ecx, eax
        mov edx, eax
        mov esi, eax
        mov edi, eax
        mov ebp, eax
        mov fs, ax
        mov gs, ax
.done:  ret

; Notes which of them have changed, and puts the masks back. Changes AX, CX and DX.
check_wide:
        cmp word [is_386], 0
        je .done
        push gs
        push gs
        push fs
        push fs
        push ebp
        push edi
        push esi
        push edx
        push ecx
        push ebx
        push eax
        xor dx, dx
        mov cx, 1
.next:  pop ax
        pop ax
        cmp ax, UPPER_JUNK
        je .kept
        or dx, cx
.kept:  shl cx, 1
        cmp cx, 1 << 9
        jb .next
        mov [wide_changes], dx
        call read_irq_masks
        cmp ax, [irq_masks]
        je .done
        inc byte [changes+2]
        mov ax, [irq_masks]
        out 21h, al
        mov al, ah
        out 0A1h, al
.done:  ret

        cpu 8086

; Gives AX.
read_irq_masks:
        in al, 0A1h
        mov ah, al
        in al, 21h
        ret
