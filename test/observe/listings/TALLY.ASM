; Counts its calls. Its segments are the simplified ones.
        .model  small
        public  tally, calls
        .data
calls   dw      1233h
        .code
tally   proc
        mov     cx, 1
        rep     lodsb
a_label_with_a_long_name_to_it:
        inc     calls
        ret
tally   endp
        end
