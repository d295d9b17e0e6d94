; What arrives on COM1, sent on to the printer?
%include "probe.inc"
        dos 3
        mov dl, al
        dos 5
        say "sent"
