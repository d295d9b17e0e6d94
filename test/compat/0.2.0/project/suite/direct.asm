; Does a program with no shell print, and exit with its code?
%include "probe.inc"
        say "no shell"
        finish 3
