@ECHO booted
