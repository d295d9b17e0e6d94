:: What does a program read from a pipe?
:: Controls: from a file.
@ECHO OFF
READ <W\A.TXT
TYPE W\B.TXT|READ
ECHO three | READ
ECHO four|READ|READ
ECHO five|READ>OUT
TYPE OUT
