; Where does DOS load a program, and what does the BIOS say of the PC?
%include "probe.inc"
        show "loaded", cs, top=[2]
        int 11h
        show "equipment", ax
        int 12h
        show "memory", ax
