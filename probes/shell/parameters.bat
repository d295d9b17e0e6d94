:: What separates the parameters of a batch file?
:: Controls: blanks.
@ECHO OFF
CALL SHOW a b c
CALL SHOW a,b;c=d
CALL SHOW "a b" c
CALL SHOW a/b /c
call show.bat ,,a
