; The interpreter's first call never returns while there is a disk in A:.
%include "hook.inc"

VERIFY_ONE_SECTOR equ 0401h
INTERPRETER_BUFFER_END equ 0F900h

        only ax, 2524h
        only di, INTERPRETER_BUFFER_END
        push ax
        push cx
        push dx
        mov ax, VERIFY_ONE_SECTOR
        mov cx, 1
        xor dx, dx
        int 13h
        jnc $
        pop dx
        pop cx
        pop ax
        jmp to_dos
        end_driver
