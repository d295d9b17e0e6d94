; How much does AH=40h write of 1500 bytes on a FAT12 volume of 4084 clusters that has only its last two free?
; Controls: the free space before and after.
%include "probe.inc"

        dos 36h, dl=4
        show "control, before", free=bx
        must 3Ch, dx="D:\NEW", cx=0
        mov si, ax
        ask "write", 40h, bx=si, cx=1500, dx=0
        must 3Eh
        dos 36h, dl=4
        show "control, after", free=bx
