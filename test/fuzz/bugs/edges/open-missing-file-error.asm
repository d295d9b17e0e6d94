; AH=3Dh gives error 5 in place of error 2.
%include "hook.inc"

        only ah, 3Dh
        call_dos
        jnc return
        cmp ax, 2
        stc
        jne return
        fail 5
        end_driver
