# What the public headers make of users' source code, under gcc and clang, as C and as C++.

TESTS += test-source test-igc

test-source test-igc: test-%: $(STATIC_LIB)
	@$(call suite,$*,env BUILD=$(BUILD) PYTHON=$(PYTHON) sh tests/source/$*.sh)
