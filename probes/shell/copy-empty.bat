:: Does COPY copy an empty file?
:: Controls: one with a line.
@ECHO OFF
CD W
COPY A.TXT FULL
COPY EMPTY NEW
TYPE EMPTY>NOTHING
FOR %%A IN (*.*) DO ECHO %%A
