; A seek from the end stops four bytes early.
%include "hook.inc"
%include "shell.inc"

        only ax, 4202h
        spare_shell
        push cx
        sub dx, 4
        sbb cx, 0
        call_dos
        pop cx
        jmp return
        end_driver
