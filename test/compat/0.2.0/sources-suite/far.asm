%include "probe.inc"
mov cx, 2
again: say "‚"
times 200 nop
loop again
