; Has them answer BL polls with "busy".
set_device_busy:
        mov ax, 0C903h
        int 2Fh
        ret
