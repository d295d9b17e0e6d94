; Gives in ES:DI the value of the variable whose name and "=" are the CX bytes at DX, or carry.
find_variable:
        mov es, [2Ch]
        xor di, di
next_variable:
        mov ax, 2
        cmp byte [es:di], 1
        jc variable_done
        mov bx, di
        mov si, dx
        push cx
        repe cmpsb
        pop cx
        je variable_done
        mov di, bx
skip_variable:
        inc di
        cmp byte [es:di-1], 0
        jne skip_variable
        jmp next_variable
variable_done:
        ret
