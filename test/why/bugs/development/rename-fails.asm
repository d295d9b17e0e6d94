; AH=56h always gives error 5.
%include "hook.inc"

        only ah, 56h
        fail 5
        end_driver
