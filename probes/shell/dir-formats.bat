:: How does DIR lay out its list?
:: Controls: no switch.
@ECHO OFF
DIR D:
DIR D: /W
DIR D:SUB
