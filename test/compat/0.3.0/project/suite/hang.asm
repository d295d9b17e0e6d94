; Never ends.
org 100h
jmp $
