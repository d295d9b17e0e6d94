; Does AH=36h count the clusters of a FAT16 volume of 4085, the fewest that the published rule allows?
; Controls: after a directory is made.
%include "probe.inc"

        dos 36h, dl=4
        show "space", free=bx, clusters=dx
        try "make a directory", 39h, dx="D:\NEW"
        dos 36h, dl=4
        show "control, after that", free=bx
