; A write of 256 bytes or more to a file leaves out the last, and says that it wrote them all.
%include "hook.inc"

        only ah, 40h
        cmp bx, 5
        jb to_dos
        cmp cx, 256
        jb to_dos
        dec cx
        call_dos
        inc cx
        jc return
        inc ax
        jmp return
        end_driver
