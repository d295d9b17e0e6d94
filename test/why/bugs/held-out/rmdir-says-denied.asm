; AH=3Ah removes the folder, and gives error 5.
%include "hook.inc"

        only ah, 3Ah
        call_dos
        fail 5
        end_driver
