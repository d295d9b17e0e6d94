:: Which characters end the word ECHO, and which of them are printed?
:: Controls: a blank.
@ECHO OFF
ECHO one
ECHO   two
ECHO.three
ECHO,four
ECHO;five
ECHO=six
ECHO/seven
ECHO:eight
ECHO+nine
ECHO.
ECHO [end]
