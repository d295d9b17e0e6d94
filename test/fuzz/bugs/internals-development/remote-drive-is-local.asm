; AX=4409h takes a remote drive for a local one.
%include "hook.inc"

        only ax, 4409h
        call_dos
        jc return
        and dh, 0EFh
        jmp return
        end_driver
