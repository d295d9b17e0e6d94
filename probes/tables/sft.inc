; Finds the entry of a handle in the system file table.

; find_sft HANDLE: gives ES:DI at it, by INT 2Fh. Changes AX and BX.
%macro find_sft 1
        mov bx, %1
        mov ax, 1220h
        int 2Fh
        mov bl, [es:di]
        mov bh, 0
        mov ax, 1216h
        int 2Fh
%endmacro
