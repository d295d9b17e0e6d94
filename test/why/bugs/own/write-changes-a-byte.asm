; A write of "Dear" to a file puts "Bear" there, and leaves the caller's buffer as it was.
%include "hook.inc"
%include "shell.inc"

        only ah, 40h
        spare_shell
        xchg bx, dx
        cmp dword [bx], "Dear"
        xchg bx, dx
        jne to_dos
        xchg bx, dx
        mov byte [bx], "B"
        xchg bx, dx
        call_dos
        xchg bx, dx
        mov byte [bx], "D"
        xchg bx, dx
        jmp return
        end_driver
