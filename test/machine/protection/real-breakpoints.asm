; In real mode, do a breakpoint on code in DR0 and one on a write in DR1 each raise INT 1 once, with their bit of DR6?
%include "probe.inc"
        cpu 386
BOTH_ENABLED equ 0Ah
WRITE_IN_DR1 equ 1 << 20

        dos 2501h, dx=handler
        xor ebx, ebx
        mov bx, cs
        shl ebx, 4
        lea eax, [ebx + target]
        mov dr0, eax
        lea eax, [ebx + cell]
        mov dr1, eax
        mov eax, BOTH_ENABLED | WRITE_IN_DR1
        mov dr7, eax
        mov di, seen
target: mov al, [cell]
        mov [cell], al
        xor eax, eax
        mov dr7, eax
        sub di, seen
        shr di, 1
        show "breakpoints", code=[seen], data=[seen + 2], hits=di
        finish

; Stores the low bits of DR6 at ES:DI, and turns the breakpoint on code off. Changes EAX.
handler:
        mov eax, dr6
        and ax, 0Fh
        stosw
        mov eax, dr7
        and al, ~3
        mov dr7, eax
        iret
cell:   db 0
seen:   times 8 dw 0
