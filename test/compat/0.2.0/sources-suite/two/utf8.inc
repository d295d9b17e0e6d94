db "ü"
