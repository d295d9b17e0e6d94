:: What becomes of percent signs that name nothing?
:: Controls: a variable that is set.
@ECHO OFF
SET A=one
ECHO [%A%] [%a%] [%NONE%]
ECHO [%%] [%%A%%] [%%%A%]
ECHO [50%]
ECHO [%1] [%9] [%10]
