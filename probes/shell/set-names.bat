:: What does SET do with blanks, letter case and a second equals sign?
:: Controls: a plain name.
@ECHO OFF
SET A=one
set b=Two
SET C =three
SET D= four
SET E=five=six
ECHO [%A%] [%B%] [%C%] [%C %] [%D%] [%E%]
SET A=
ECHO [%A%]
SET F
SET =seven
