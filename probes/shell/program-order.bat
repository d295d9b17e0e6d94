:: Which of a .COM, an .EXE and a .BAT of one name is run?
:: Controls: each with its extension.
@ECHO OFF
CALL P
CALL P.COM
CALL P.EXE
CALL P.BAT
CALL P.TXT
DEL P.COM
CALL P
