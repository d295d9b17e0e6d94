; A COUNTRY.SYS in MS-DOS's format, with made-up conventions for countries 49 and 44, each in code pages 437 and 850.

        db 0FFh, "COUNTRY", 8 dup 0
        dw 1
        db 1
        dd entries

; entry COUNTRY, CODE PAGE
%macro entry 2
        dw 12, %1, %2, 0, 0
        dd tables_%1_%2
%endmacro

; tables COUNTRY, CODE PAGE, ORDER OF DATES, CURRENCY
%macro tables 4
tables_%1_%2:
        dw 5
        dw 6, 1, %%conventions, 0
        dw 6, 2, upper_case, 0
        dw 6, 4, upper_case, 0
        dw 6, 5, file_characters, 0
        dw 6, 6, collating, 0
  %%conventions:
        db 0FFh, "CTYINFO"
        dw 38, %1, %2, %3
        db %4, 0, 0, 0
        db ".", 0, ",", 0, "/", 0, ";", 0       ; between thousands, decimals, and the parts of a date and of a time
        db 3, 1, 1                              ; the place of the currency, its decimals, and a clock of 24 hours
        dd 0
        db "|", 0, 10 dup 0
%endmacro

entries:
        dw 4
        entry 49, 437
        entry 49, 850
        entry 44, 437
        entry 44, 850
        tables 49, 437, 1, "DM"
        tables 49, 850, 2, "dm"
        tables 44, 437, 1, "GB"
        tables 44, 850, 0, "gb"

upper_case:
        db 0FFh, "UCASE  "
        dw 128
%assign code 80h
%rep 128
        db code & 0FEh
  %assign code code + 1
%endrep

file_characters:
        db 0FFh, "FCHAR  "
        dw 22
        db 1, 0, 0FFh, 0, 0, 20h, 2, 14, '."/\[]:|<>+=;,'

collating:
        db 0FFh, "COLLATE"
        dw 256
%rep 256
        db (200h - code) & 0FFh
  %assign code code + 1
%endrep
