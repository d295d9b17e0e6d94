; ERRORLEVEL loses the top bit of an exit code.
%include "hook.inc"

        only ah, 4Dh
        call_dos
        and al, 7Fh
        jmp return
        end_driver
