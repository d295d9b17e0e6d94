:: What does IF EXIST find?
:: Controls: a file, and a name that is not there.
@ECHO OFF
IF EXIST W\A.TXT ECHO file
IF NOT EXIST W\NONE ECHO missing
IF EXIST W\*.TXT ECHO wildcard
IF EXIST W ECHO directory
IF EXIST W\NUL ECHO device in a directory
IF EXIST NONE\NUL ECHO device in no directory
