; Which word does the BIOS give for each key, up to Escape?
%include "probe.inc"
next:   mov ah, 10h
        int 16h
        show "key", ax
        cmp ax, 011Bh
        jne next
