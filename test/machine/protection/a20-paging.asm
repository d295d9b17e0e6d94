; With paging on and A20 off, does a page of the second megabyte lie in the first? And does a page table there?
%include "probe.inc"
        cpu 386
PRESENT_AND_WRITABLE equ 3
MEGABYTE             equ 100000h
ALIAS                equ 0FFh           ; the page that is mapped a megabyte above page 0

        mov ax, 2400h
        int 15h
        xor ebx, ebx                    ; two pages, beyond this segment
        mov bx, cs
        add bx, 1100h
        xor bl, bl
        mov es, bx
        shl ebx, 4
        lea eax, [ebx + 1000h + MEGABYTE + PRESENT_AND_WRITABLE]
        mov [es:0], eax
        mov di, 1000h
        mov eax, PRESENT_AND_WRITABLE
.map:   stosd
        add eax, 1000h
        cmp eax, MEGABYTE
        jb .map
        mov dword [es:1000h + 4 * ALIAS], MEGABYTE + PRESENT_AND_WRITABLE
        mov cr3, ebx
        push 0
        pop gs
        mov word [gs:4F0h], 2222h
        push ALIAS << 8
        pop es
        cli
        mov edx, cr0
        mov ecx, edx
        or ecx, 80000001h
        mov cr0, ecx
        mov ax, [es:4F0h]
        mov word [es:4F0h], 3333h
        mov cr0, edx
        sti
        mov bx, [gs:4F0h]
        show "wrapped", ax, bx
        finish
