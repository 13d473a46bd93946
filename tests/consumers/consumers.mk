# Projects outside the checkout that take tickslot in, built from the samples in the docs.

TESTS += test-consumers test-manual
CI_TESTS += test-blocks test-gate test-cmake test-sysroot test-tcc test-packaging
SLOW_TESTS += test-oldest-cmake test-tarball

CONSUMER_PREFIX := $(BUILD)/tests/prefix
$(CONSUMER_PREFIX)/stamp: $(INSTALLED) $(HEADERS) gen/tickslot.mk $(wildcard gen/package/* examples/*-plugin/*)
	@rm -rf $(@D)
	@$(INSTALLER) install "" $(@D) lib >/dev/null
	@touch $@

consumer_suite = $(call suite,$1,env BUILD=$(BUILD) VERSION=$(VERSION) sh tests/consumers/$1.sh)

test-consumers: $(CONSUMER_PREFIX)/stamp $(AMALGAMATION)
	@$(call consumer_suite,consumers)

# clang links its sanitizers' runtime into a program that it builds for blocks.
NEEDS_test-blocks := libclang-rt-dev
test-blocks: $(CONSUMER_PREFIX)/stamp $(AMALGAMATION)
	@$(call consumer_suite,blocks)

NEEDS_test-gate := git
test-gate: $(CONSUMER_PREFIX)/stamp
	@$(call consumer_suite,gate)

test-manual: $(CONSUMER_PREFIX)/stamp
	@$(call consumer_suite,manual)

NEEDS_test-cmake := cmake ninja-build git libclang-rt-dev
test-cmake: $(CONSUMER_PREFIX)/stamp
	@$(call consumer_suite,cmake)

# The oldest that docs/building.md names.
NEEDS_test-oldest-cmake := conda:cmake=3.20 ninja-build git libclang-rt-dev
test-oldest-cmake: $(CONSUMER_PREFIX)/stamp
	@$(call suite,oldest-cmake,env BUILD=$(BUILD) VERSION=$(VERSION) sh tests/consumers/cmake.sh)

NEEDS_test-sysroot := pkgconf conda:pkg-config
test-sysroot: $(CONSUMER_PREFIX)/stamp
	@$(call consumer_suite,sysroot)

NEEDS_test-tcc := tcc
test-tcc: $(CONSUMER_PREFIX)/stamp
	@$(call consumer_suite,tcc)

NEEDS_test-packaging := cmake git groff-base
test-packaging:
	@mkdir -p $(BUILD)
	@$(call consumer_suite,packaging)

# The same, and the tarball runs the whole of `make test`.
NEEDS_test-tarball := $(NEEDS_test-packaging)
test-tarball:
	@mkdir -p $(BUILD)
	@$(call suite,tarball,env BUILD=$(BUILD) VERSION=$(VERSION) sh tests/consumers/packaging.sh test)
