; Tells whether a call has changed memory that is not its to write. The copy lies in the 64K after the program's own.
; With 32-bit addresses, the emulator repeats a string instruction twenty times as fast.
        cpu 386
WATCH_START     equ 5Ch                 ; the PSP below this is DOS's
WATCH_END       equ 0F900h              ; and the stack is above this
WATCH_COPY      equ 1000h

; Takes the copy, if the program owns that memory. Changes no register and no flag.
remember:
        pushf
        pushad
        push ds
        push es
        mov cx, cs
        dec cx
        mov ds, cx
        mov byte [cs:is_watching], 0
        cmp word [3], 2 * WATCH_COPY    ; the size in its MCB
        jb .done
        inc byte [cs:is_watching]
        call watch_all
        a32 rep movsd
        call watch_bios
        a32 rep movsd
.done:  pop es
        pop ds
        popad
        popf
        ret

; SI: CX bytes that the call was free to write. Changes CX, SI, DI, DS and ES.
allow:  cmp byte [cs:is_watching], 0
        je .done
        call watch_segments
        mov di, si
        rep movsb
.done:  ret

; Gives AL: 1 if the program's memory has changed, and AH: 1 if the BIOS's data has. Changes BX, ECX, ESI, EDI and ES.
find_changes:
        xor ax, ax
        cmp [cs:is_watching], al
        je .done
        call watch_all
        a32 repe cmpsd
        je .bios
        inc ax
.bios:  call watch_bios
        mov bx, steady_bios_data
.range: mov si, [cs:bx]
        lea di, [si+WATCH_END]
        mov cx, [cs:bx+2]
        jcxz .done
        add bx, 4
        repe cmpsb
        je .range
        inc ah
.done:  push cs
        pop ds
        ret

; These give ECX doublewords at DS:ESI, and their copy at ES:EDI.
watch_all:
        mov esi, WATCH_START
        mov edi, esi
        mov ecx, (WATCH_END - WATCH_START) / 4
watch_segments:
        mov [cs:copy_segment], cs
        add word [cs:copy_segment], WATCH_COPY
        mov es, [cs:copy_segment]
        push cs
        pop ds
        cld
        ret
watch_bios:
        mov si, 40h
        mov ds, si
        xor esi, esi
        mov edi, WATCH_END
        mov ecx, 40h
        ret

is_watching: db 0
copy_segment: dw 0
; The offset and size of: ports, equipment, memory and shift keys; video mode; video port; reset flag; hard disks;
; time-outs, keyboard buffer and screen size; and the area for programs.
steady_bios_data: dw 0, 19h, 49h, 5, 63h, 2, 72h, 2, 75h, 1, 78h, 0Fh, 0F0h, 10h, 0, 0
