; Has them fail CL requests of command BL (FFh: any) with error BH (FFh: a short count), after SI more bytes or sectors.
fail_requests:
        mov ax, 0C901h
        int 2Fh
        ret
