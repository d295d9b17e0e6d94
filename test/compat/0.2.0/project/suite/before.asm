; Does a probe see what a command and an assembled file have done?
%include "probe.inc"
        show_paths "MADE.TXT", "HELPER.COM"
