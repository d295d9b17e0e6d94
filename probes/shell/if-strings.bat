:: How does IF compare strings?
:: Controls: two that are equal.
@ECHO OFF
IF a==a ECHO equal
IF a==A ECHO case is ignored
IF a == a ECHO blanks are allowed
IF NOT a==ab ECHO a prefix is not equal
IF ""=="" ECHO empty quotes
IF NOT a==b IF b==b ECHO nested
IF a=a ECHO one sign
IF "a b"=="a b" ECHO quoted blanks
