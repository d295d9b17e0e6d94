; AX=4B01h is an invalid function.
%include "hook.inc"

        only ax, 4B01h
        fail 1
        end_driver
