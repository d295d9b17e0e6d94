; Gives in ES:DI the last request of command BL to a kit/driver.inc, or carry. BH of those, loaded later, are passed over.
last_request:
        mov ax, 0C905h
        int 2Fh
        cmp al, 0FFh
        mov ax, 2
        ret
