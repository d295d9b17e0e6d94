; Which handles does INT 2Fh AX=1220h take, before and after AH=67h?
; Controls: handle 1.
%include "probe.inc"

%macro entry_of 2
        mov bx, %2
        mov ax, 1220h
        int 2Fh
        jc %%failed
        mov al, [es:di]
%%failed:
        show %1, cf, al
%endmacro

        must 4Ah, es=cs, bx=1000h
        entry_of "control, 1", 1
        entry_of "19, which is closed", 19
        entry_of "20", 20
        must 67h, bx=30
        entry_of "20, of 30", 20
        entry_of "30, of 30", 30
