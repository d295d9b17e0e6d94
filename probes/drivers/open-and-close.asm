; Which of AH=3Dh, AH=45h and AH=3Eh tell a character driver that asks for opens and closes?
; Controls: a driver without that attribute.
%include "probe.inc"
%include "orders.inc"

        order LOG_REQUESTS
        try "open", 3D02h, dx="TOLD"
        mov si, ax
        try "duplicate", 45h, bx=si
        try "close the copy", 3Eh, bx=ax
        try "close", 3Eh, bx=si
        try "control, open", 3D02h, dx="UNTOLD"
        try "control, close", 3Eh, bx=ax
