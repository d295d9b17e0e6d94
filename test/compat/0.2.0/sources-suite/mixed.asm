org 100h
mov dx, text
mov ah, 9
int 21h
ret
text:
db "ü"
%include "text.inc"
