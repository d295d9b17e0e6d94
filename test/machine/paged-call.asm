; Calls the BIOS at VECTOR, with AX=SERVICE and DX=DRIVE, in virtual 8086 mode with paging. ES:BX is BUFFER. The page PAGE
; lies at FRAME, and its entry has the bits ENTRY. A page fault is counted, and its page is given all rights.
%include "probe.inc"
        cpu 386
DIRECTORY equ 70000h
TABLE   equ 71000h
TSS     equ 72000h
STACK   equ 75FF0h
BUFFER  equ 76000h
ALL_RIGHTS equ 7
CODE    equ 8
FLAT    equ 10h
TASK    equ 18h
SMALL   equ 20h
V86_FLAGS equ 23002h
SLOT    equ TABLE - DIRECTORY + (PAGE >> 10)
%ifndef FRAME
%define FRAME PAGE
%endif

        mov ax, DIRECTORY >> 4
        mov es, ax
        xor di, di
        xor ax, ax
        mov cx, 4000h
        rep stosw
        mov dword [es:0], TABLE + ALL_RIGHTS
        mov di, TABLE - DIRECTORY
        mov eax, ALL_RIGHTS
        mov cx, 1024
fill:   stosd
        add eax, 1000h
        loop fill
        mov dword [es:SLOT], FRAME + ENTRY
        mov dword [es:TSS - DIRECTORY + 4], STACK
        mov word [es:TSS - DIRECTORY + 8], FLAT
        mov word [es:TSS - DIRECTORY + 66h], 68h
        xor eax, eax
        mov ax, cs
        mov [real + 2], ax
        mov [own], eax
        shl eax, 4
        or [gdt + CODE + 2], eax
        add [gdtr + 2], eax
        add [idtr + 2], eax
        mov [stack], sp
        cli
        mov al, 2                       ; A20 on
        out 92h, al
        in al, 21h
        mov [mask], al
        mov al, 0FFh
        out 21h, al
        lgdt [gdtr]
        lidt [idtr]
        mov eax, DIRECTORY
        mov cr3, eax
        mov eax, cr0
        or eax, 80000001h
        mov cr0, eax
        jmp CODE:monitor

monitor: mov ax, TASK
        ltr ax
        push dword V86_FLAGS
        popfd                           ; clears NT
        push dword 0                    ; GS
        push dword 0                    ; FS
        push dword 0                    ; DS
        push dword BUFFER >> 4          ; ES
        push dword [cs:own]
        push dword 0F000h
        push dword V86_FLAGS
        push dword [cs:own]
        push dword guest
        iretd

guest:  mov ax, SERVICE
        mov dx, DRIVE
        mov cx, 1
        xor bx, bx
        pushf
        call far [VECTOR * 4]
        mov [cs:result], ax
        hlt                             ; faults, to leave

; Keeps all registers.
page_fault: push eax
        push ebx
        mov ax, FLAT
        mov ds, ax
        mov ebx, [cs:own]
        shl ebx, 4
        inc byte [ebx + faults]
        mov al, [esp + 8]
        mov [ebx + error], al
        mov eax, cr2
        shr eax, 12
        or byte [TABLE + 4 * eax], ALL_RIGHTS
        mov eax, cr3
        mov cr3, eax
        pop ebx
        pop eax
        add sp, 4
        iretd

quit:   mov ax, SMALL
        mov ss, ax
        mov ds, ax
        mov es, ax
        mov eax, cr0
        and eax, 7FFFFFFEh
        mov cr0, eax
        jmp far [cs:real]
back:   mov ax, cs
        mov ds, ax
        mov ss, ax
        movzx esp, word [stack]
        lidt [ivt]
        mov al, [mask]
        out 21h, al
        sti
        mov ax, DIRECTORY >> 4
        mov es, ax
        mov bl, [es:SLOT]
        mov cl, [faults]
        mov ch, [error]
        mov dx, [es:BUFFER - DIRECTORY + 510]
        show "", result=[result], entry=bl, faults=cl, error=ch, end=dx
        finish

real:   dw back, 0
own:    dd 0
stack:  dw 0
result: dw 0
mask:   db 0
faults: db 0
error:  db 0
ivt:    dw 3FFh, 0, 0
gdtr:   dw 39
        dd gdt
idtr:   dw 15 * 8 - 1
        dd idt
gdt:    dq 0, 00009A000000FFFFh, 00CF92000000FFFFh, 0000890000002068h + (TSS << 16), 000092000000FFFFh
idt:    times 14 dw quit, CODE, 8E00h, 0
        dw page_fault, CODE, 8E00h, 0
