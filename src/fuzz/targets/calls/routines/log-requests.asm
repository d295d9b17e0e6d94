; Has the devices of kit/driver.inc print each request from now on.
log_requests:
        mov ax, 0C900h
        int 2Fh
        ret
