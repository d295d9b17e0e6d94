:: Which names does COPY give with wildcards in the target?
:: Controls: another extension.
@ECHO OFF
CD W
COPY *.TXT *.BAK
COPY A.TXT X?Y.*
COPY *.TXT ALL
TYPE ALL
FOR %%A IN (*.*) DO ECHO %%A
