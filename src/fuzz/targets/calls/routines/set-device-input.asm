; Has them give the text at DX as input.
set_device_input:
        mov ax, 0C902h
        int 2Fh
        ret
