# `make test` needs only what `make deps` installs. Heavier targets install their own packages.
#
# A folder of tests brings a .mk file that adds its targets to TESTS (light), CI_TESTS (heavy) or
# CHECK_TESTS (light Check suites, which CI also runs under the sanitizers),
# and runs each suite as $(call suite,NAME,COMMAND). COMMAND ends with "N passed, N failed".

RESULTS ?= $(abspath $(BUILD))/results
suite = sh tests/suite.sh $(RESULTS)/$(1)$(VARIANT) $(2)

CHECK_CFLAGS = $(shell $(PKG_CONFIG) --cflags check)
CHECK_LIBS = $(shell $(PKG_CONFIG) --libs check)

# $(call absent,COMMAND,PACKAGES) names the packages unless the command came some other way.
absent = $(if $(shell command -v $1),,$2)
CHROMIUM ?= chromium
VIEWER := $(abspath $(BUILD))/tests/viewer

$(VIEWER)/installed: tests/package.json
	@$(call need,$(call absent,npm,nodejs npm))
	@mkdir -p $(@D) && cp $< $(@D)
	npm install --prefix $(@D) --silent --ignore-scripts --no-audit --no-fund --no-package-lock
	@touch $@

include $(wildcard tests/*/*.mk)

.PHONY: deps test $(TESTS) $(CI_TESTS) $(CHECK_TESTS)

deps: ## install what `make test` needs, on Debian or Ubuntu
	@$(call need,gcc g++ clang libc6-dev python3 pkg-config check libjson-c-dev locales)

# A make of its own, so that it sees what `make deps test` has just installed.
test: $(filter deps,$(MAKECMDGOALS)) ## the tests
	@rm -rf $(RESULTS)
	@$(MAKE) --no-print-directory -k $(CHECK_TESTS) $(TESTS); sh tests/total.sh $(RESULTS) $$?

# Goes on past a failure, and adds to the counts that `make test` has left.
.PHONY: test-heavy
test-heavy: ## all else that CI runs; each part installs its own packages
	@$(MAKE) --no-print-directory -k $(CI_TESTS); sh tests/total.sh $(RESULTS) $$?
