; A device has neither date nor time, as on DR DOS. That is no bug.
%include "hook.inc"

IS_DEVICE equ 80h

        only ax, 5700h
        push dx
        mov ax, 4400h
        call_dos
        mov al, dl
        pop dx
        jc .file
        test al, IS_DEVICE
        jz .file
        xor cx, cx
        xor dx, dx
        mov ax, 5700h
        jmp return
.file:  mov ax, 5700h
        jmp to_dos
        end_driver
