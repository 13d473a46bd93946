# The generator as the checkout runs it, and the files that its output depends on.

GEN = CC='$(CC)' $(PYTHON) gen/tickslot-gen
GEN_SOURCES := gen/tickslot-gen $(wildcard gen/tickslot_gen/*.py)
