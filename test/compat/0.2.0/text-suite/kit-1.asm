%include "probe.inc"
mov ax, 1234h
call kit_word
call kit_end_line
