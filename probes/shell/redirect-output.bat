:: Where may a redirection stand, and which blanks reach the file?
:: Controls: at the end, with no blank.
@ECHO OFF
ECHO a>OUT
BYTES
ECHO a > OUT
BYTES
>OUT ECHO a
BYTES
ECHO a>OUT b
BYTES
ECHO "a>OUT"
REM >OUT
BYTES
