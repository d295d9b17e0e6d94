; AH=30h gives another version, which no program here minds, and AH=56h always gives error 5.
%include "hook.inc"

        cmp ah, 30h
        jne rename
        call_dos
        xor ah, 1
        jmp return
rename: only ah, 56h
        fail 5
        end_driver
