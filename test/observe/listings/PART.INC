part:   cli
        sti
