; ">>" writes from the start of the file: a seek to its end goes nowhere.
%include "hook.inc"

        only ax, 4202h
        mov al, 0
        jmp to_dos
        end_driver
