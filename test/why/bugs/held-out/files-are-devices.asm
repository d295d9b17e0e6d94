; AX=4400h says that each file is a device.
%include "hook.inc"
%include "shell.inc"

        only ax, 4400h
        spare_shell
        cmp bx, 5
        jb to_dos
        call_dos
        jc return
        or dl, 80h
        jmp return
        end_driver
