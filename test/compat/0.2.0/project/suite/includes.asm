; What are the tail, the date and the included bytes?
%include "probe.inc"
%include "beside.inc"
%include "given.inc"
        show_text "tail", 81h, 8
        dos 2Ah
        show "date", cx, dx
        show "included", beside=BESIDE, given=GIVEN
        show_bytes "data", data, 3
        finish
data:   incbin "data.bin"
