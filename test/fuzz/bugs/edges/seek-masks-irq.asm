; AH=42h leaves the interrupt of the keyboard masked.
%include "hook.inc"

        only ah, 42h
        push ax
        in al, 21h
        or al, 2
        out 21h, al
        pop ax
        jmp to_dos
        end_driver
