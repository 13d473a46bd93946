# The generator's own tests, and a real compiler's list.

TESTS += test-gen
CI_TESTS += test-gcc-list

test-gen:
	@$(call suite,gen,$(PYTHON) -B tests/gen/run.py)

# GCC's list is under the GPL, so it comes from Debian's package and is not kept here.
NEEDS_test-gcc-list := gcc-12-plugin-dev
test-gcc-list: $(STATIC_LIB)
	@$(call suite,gcc-list,env BUILD=$(BUILD) PYTHON=$(PYTHON) sh tests/gen/gcc_list.sh)
