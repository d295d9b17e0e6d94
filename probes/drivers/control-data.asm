; Do AX=4402h, AX=4403h and AX=440Ch reach a driver whose attributes do not offer them?
; Controls: a driver that offers them.
%include "probe.inc"
%include "orders.inc"

        order LOG_REQUESTS
%macro ask_all 2
        must 3D02h, dx=%2
        mov bx, ax
        say %1
        try "read", 4402h, cx=2, dx=buffer
        try "write", 4403h, cx=2, dx="hi"
        try "generic", 440Ch, cx=0045h, dx=buffer
%endmacro
        ask_all "not offered", "PLAIN"
        ask_all "control, offered", "ABLE"
        finish
buffer: dw 0
