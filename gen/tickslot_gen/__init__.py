"""tickslot-gen: checks a list of timers and writes its header and source.

    list -> preprocess -> tokens -> entries -> render -> files

The expansion into an enum and a name table is <tickslot/table.h>'s. The generator hands it a
normalised copy of the list, so that the compiler sees exactly what was checked here.
"""
