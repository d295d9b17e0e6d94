; What do the services of INT 2Fh AH=12h make of a name?
; Controls: a name that is in order already.
%include "probe.inc"

%macro normalize 2
        mov si, %2
        mov di, buffer
        mov ax, 1211h
        int 2Fh
        show_text %1, buffer
%endmacro

        normalize "control, 1211h", plain
        normalize "1211h", mixed
        mov di, mixed
        mov ax, 1212h
        int 2Fh
        show "1212h, its length", cx
        mov si, plain
        mov di, mixed
        mov ax, 121Eh
        or ax, ax
        int 2Fh
        show "121Eh, they are the same", zf
        mov si, mixed
        mov ax, 121Ah
        int 2Fh
        sub si, mixed
        show "121Ah, its drive", al, skipped=si
        mov ax, 81h
        push ax
        mov ax, 1213h
        int 2Fh
        pop dx
        show "1213h, 81h in upper case", al
        finish

plain:  db "C:\DIR\A.TXT", 0
mixed:  db "c:/dir/a.txt", 0
buffer: times 20 db 0
