; AH=36h gives one free cluster too few where a cluster has 32 sectors or more.
%include "hook.inc"

        only ah, 36h
        call_dos
        cmp ax, 32
        jl .done
        dec bx
.done:  iret
        end_driver
