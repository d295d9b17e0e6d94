:: Which dates does DATE take?
:: Controls: month, day and year with hyphens.
@ECHO OFF
DATE 3-4-95
DATE <ENTER.TXT
DATE 12/31/1999
DATE <ENTER.TXT
DATE 2.29.96
DATE <ENTER.TXT
DATE 2-30-96 <ENTER.TXT
TIME 25:00 <ENTER.TXT
