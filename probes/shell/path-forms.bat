:: Which forms does PATH take, and what does it store?
:: Controls: a list after a blank.
@ECHO OFF
PATH C:\ONE;C:\TWO
PATH
path=c:\lower
PATH
PATH ;
PATH
SET PATH=c:\lower
PATH
