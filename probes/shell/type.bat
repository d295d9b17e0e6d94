:: What does TYPE print of a Ctrl-Z, a wildcard and a directory?
:: Controls: a plain file.
@ECHO OFF
TYPE W\B.TXT
TYPE W\Z.TXT
ECHO.
TYPE W\B.*
TYPE W
TYPE W\NONE
TYPE
