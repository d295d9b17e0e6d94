; AX=4403h hands the driver one byte too few, and reports them all.
%include "hook.inc"

        only ax, 4403h
        cmp cx, 2
        jb to_dos
        dec cx
        call_dos
        inc cx
        jc return
        inc ax
        jmp return
        end_driver
