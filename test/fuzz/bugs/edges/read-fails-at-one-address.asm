; AH=3Fh fails for a buffer at the interpreter's address, where no probe has one.
%include "hook.inc"

INTERPRETER_BUFFER equ 6800h

        only ah, 3Fh
        only dx, INTERPRETER_BUFFER
        fail 5
        end_driver
