# Projects outside the checkout that take tickslot in, built from the samples in the docs.

TESTS += test-consumers test-manual
CI_TESTS += test-cmake test-tcc test-packaging

CONSUMER_PREFIX := $(BUILD)/tests/prefix
$(CONSUMER_PREFIX)/stamp: $(INSTALLED) $(HEADERS) gen/tickslot.mk $(wildcard gen/package/*)
	@rm -rf $(@D)
	@$(INSTALLER) install "" $(@D) lib >/dev/null
	@touch $@

consumer_suite = $(call suite,$1,env BUILD=$(BUILD) VERSION=$(VERSION) sh tests/consumers/$1.sh)

test-consumers: $(CONSUMER_PREFIX)/stamp $(AMALGAMATION)
	@$(call consumer_suite,consumers)

test-manual: $(CONSUMER_PREFIX)/stamp
	@$(call consumer_suite,manual)

test-cmake: $(CONSUMER_PREFIX)/stamp
	@$(call need,cmake ninja-build git g++)
	@$(call consumer_suite,cmake)

test-tcc: $(CONSUMER_PREFIX)/stamp
	@$(call need,tcc)
	@$(call consumer_suite,tcc)

# The tarball runs the whole of `make test`.
test-packaging: deps
	@mkdir -p $(BUILD)
	@$(call need,cmake git groff-base)
	@$(call consumer_suite,packaging)
