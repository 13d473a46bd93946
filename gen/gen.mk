# The generator as the checkout runs it, and the files that its output depends on.

GEN = CC='$(CC)' $(PYTHON) gen/tickslot-gen
GEN_SOURCES := gen/tickslot-gen $(wildcard gen/tickslot_gen/*.py)

# The generator as it is installed: one file.
GEN_BUNDLE := $(BUILD)/tickslot-gen
all: $(GEN_BUNDLE)
$(GEN_BUNDLE): gen/bundle.py $(GEN_SOURCES) include/tickslot/runtime.h
	@mkdir -p $(@D)
	$(PYTHON) -B gen/bundle.py $@
