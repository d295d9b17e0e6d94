; Enters the state at FRAME, at privilege level 3. After each fault it goes on one byte further.
; The test defines the addresses in capitals. It fills the GDT, but for the first five entries, and the LDT is the same table.
        org ORIGIN
CODE    equ 08h
DATA    equ 10h
TASK    equ 18h
LOCALS  equ 20h
VECTORS equ 32
WITH_ERROR_CODE equ 27D00h              ; a bit for each vector

        cli
        mov si, descriptors
        push GDT >> 4
        pop es
        mov di, CODE
        mov cx, 4 * 8
        rep movsb
        lgdt [gdtr]
        lidt [idtr]
        mov eax, cr0
        inc ax
        mov cr0, eax
        jmp CODE:start

        bits 32
start:  mov ax, DATA
        mov ss, ax
        mov ax, TASK
        ltr ax
        mov ax, LOCALS
        lldt ax
        mov esp, FRAME
        pop ds
        pop es
        pop fs
        popad
        iretd

skip_error_code:
        add esp, 4
skip:   inc dword [esp]
        iretd

descriptors:
        dq 00CF9B000000FFFFh, 00CF93000000FFFFh
        dw 67h, task, 8900h, 0
        dw 0FFFFh, 0, 8200h + (GDT >> 16), 0
gdtr:   dw 0FFFFh
        dd GDT
idtr:   dw 8 * VECTORS - 1
        dd idt
idt:
%assign vector 0
%rep VECTORS
  %if (WITH_ERROR_CODE >> vector) & 1
        dw skip_error_code, CODE, 8E00h, 0
  %else
        dw skip, CODE, 8E00h, 0
  %endif
  %assign vector vector + 1
%endrep
task:   dd 0, FRAME, DATA
        times 5Ch db 0FFh
