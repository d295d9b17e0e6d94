:: When does COPY stop at a Ctrl-Z, and when does it add one?
:: Controls: no switch.
@ECHO OFF
CD W
COPY Z.TXT OUT >NUL
\BYTES
COPY /A Z.TXT OUT >NUL
\BYTES
COPY Z.TXT /A OUT /B >NUL
\BYTES
COPY /B Z.TXT+B.TXT OUT >NUL
\BYTES
COPY B.TXT /B OUT /A >NUL
\BYTES
