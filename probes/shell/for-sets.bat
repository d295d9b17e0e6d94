:: How does FOR split its set?
:: Controls: blanks.
@ECHO OFF
FOR %%A IN (a b) DO ECHO [%%A]
FOR %%A IN (c,d;e=f) DO ECHO [%%A]
FOR %%A IN (/gh) DO ECHO [%%A]
FOR %%A IN () DO ECHO [%%A]
for %%a in (i) do ECHO [%%a] [%%A]
FOR %%A IN (j) DO FOR %%B IN (k) DO ECHO [%%A%%B]
FOR %%A IN (l) ECHO [%%A]
