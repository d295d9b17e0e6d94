; The boot halts once a driver hooks INT 2Fh.
%include "hook.inc"

        only ax, 252Fh
        cli
        hlt
        end_driver
