:: Does a command run if its redirection fails?
:: Controls: one that works.
@ECHO OFF
SET A=one>NUL
SET B=two<NONE.TXT
SET C=three>NONE\OUT
ECHO [%A%] [%B%] [%C%]
IF a==b ECHO never>MADE
IF EXIST MADE ECHO a false IF makes the file
