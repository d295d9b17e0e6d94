; Has them answer media checks with BL: FFh is "changed", and 0 is "unknown". Unless BH is 0, their disks are emptied.
change_media:
        mov ax, 0C904h
        int 2Fh
        ret
