:: What does COPY do with files that are joined by a plus?
:: Controls: two files into a third.
@ECHO OFF
CD W
COPY A.TXT+B.TXT OUT
\BYTES
COPY OUT+NONE+A.TXT
\BYTES
COPY B.TXT+OUT OUT
\BYTES
