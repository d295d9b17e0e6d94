:: What does FOR give for a wildcard?
:: Controls: a name with none.
@ECHO OFF
FOR %%A IN (W\NONE.TXT) DO ECHO [%%A]
FOR %%A IN (w\*.txt) DO ECHO [%%A]
FOR %%A IN (W\*.NO last) DO ECHO [%%A]
CD W
FOR %%A IN (?.*) DO TYPE %%A
