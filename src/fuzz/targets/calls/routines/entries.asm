; The two ways into DOS through the PSP. Both change BX. CL: a function of CP/M.
call_five:
        mov bx, 5
        call bx
        ret

; AH: a function of INT 21h.
call_dispatcher:
        push cs
        mov bx, 50h
        call bx
        ret
