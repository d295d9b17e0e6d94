:: Where does output that is appended begin?
:: Controls: a file that is not there yet.
@ECHO OFF
CD W
ECHO a>>OUT
ECHO b>>OUT
\BYTES
COPY /B END.TXT OUT >NUL
ECHO c>>OUT
\BYTES
