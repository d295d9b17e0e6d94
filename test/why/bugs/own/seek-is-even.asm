; AX=4200h moves a program's file to an even position, and says where it has moved it.
%include "hook.inc"
%include "shell.inc"

        only ax, 4200h
        spare_shell
        and dl, 0FEh
        jmp to_dos
        end_driver
