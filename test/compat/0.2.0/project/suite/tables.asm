; What do the tables of DOS hold for an open file?
%include "probe.inc"
        must 3Ch, cx=0, dx="OPEN.TXT"
