TESTS += test-surface
CI_TESTS += test-abi
.PHONY: abi-baseline

test-surface: $(STATIC_LIB) $(SHARED_LIB)
	@$(call suite,surface,env BUILD=$(BUILD) CC='$(CC)' sh tests/abi/surface.sh)

NEEDS_test-abi := abigail-tools
test-abi: $(SHARED_LIB)
	@$(call suite,abi,env BUILD=$(BUILD) sh tests/abi/abi.sh)

# Run it when a release adds a name, once test-abi passes.
NEEDS_abi-baseline := abigail-tools
abi-baseline: $(SHARED_LIB)
	abidw --drop-undefined-syms \
	    --exported-interfaces-only --no-corpus-path --no-comp-dir-path --no-show-locs \
	    --no-elf-needed --type-id-style hash $< --out-file tests/abi/libtickslot.abi
