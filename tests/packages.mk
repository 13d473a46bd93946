# What targets need, and the one way to install it. Only a command line that names `deps` installs:
# `make deps TARGET` installs what TARGET lacks and then makes it. Without `deps`, make stops and says so.
#
# A target declares its needs in one line, beside its rule:
#
#     NEEDS_test-NAME := valgrind conda:cmake=3.16 $(VIEWER_NEEDS)
#
# A plain word is a Debian package. conda:SPEC is a package of conda-forge, which gets a folder of its own
# under BUILD; $(call suite,...) puts its programs on the PATH. npm:FILE is all that a package.json lists.

LIGHT_NEEDS := gcc g++ clang libc6-dev python3 pkg-config check libjson-c-dev libsimdjson-dev llvm-19-dev jq locales

# $(call needs_of,TARGETS). Every suite and benchmark needs the light packages too.
needs_of = $(sort $(foreach target,$1,$(NEEDS_$(target))) \
    $(if $(filter test% bench% lint,$1),$(LIGHT_NEEDS)))

GOALS := $(filter-out deps,$(MAKECMDGOALS))
NEEDS = $(call needs_of,$(GOALS))
packages = sh tests/packages.sh $1 $(PACKAGES_DIR) $2

# For the recipe of a target with conda: needs. `$(with_conda) COMMAND` runs COMMAND with their programs
# on the PATH, or counts it as skipped if they are not there.
conda_specs = $(patsubst conda:%,%,$(filter conda:%,$(NEEDS_$@)))
conda_prefixes = $(addprefix $(PACKAGES_DIR)/conda/,$(subst =,-,$(conda_specs)))
conda_lacking = $(strip $(foreach prefix,$(conda_prefixes),$(if $(wildcard $(prefix)/installed),,$(prefix))))
conda_path = $(if $(conda_specs),env PATH="$(subst $() ,,$(conda_prefixes:%=%/bin:))$$PATH")
ONE_SKIP := 0 passed, 0 failed, 1 skipped
conda_skip = sh -c 'echo "SKIPPED: $@ needs micromamba, to install $(conda_specs)"; \
    $(if $(filter test%,$@),echo $(ONE_SKIP))' --
with_conda = $(if $(conda_lacking),$(conda_skip),$(conda_path))

# A target that declares nothing, such as `all`, gets the light packages.
DEPS_TARGETS = $(or $(strip $(GOALS) $(DEPS_FOR)),test)
TO_INSTALL = $(sort $(foreach goal,$(DEPS_TARGETS),$(or $(call needs_of,$(goal)),$(LIGHT_NEEDS))))

.PHONY: deps
deps: ## install what the other targets named need; alone, what `make test` needs [DEPS_FOR=targets]
	@:

ifeq ($(filter deps,$(MAKECMDGOALS)),)

MISSING := $(if $(NEEDS),$(shell $(call packages,missing,$(NEEDS))))
ifneq ($(MISSING),)
$(error missing $(MISSING). Run `make deps $(GOALS)`, or add NEEDS= if you have them from elsewhere)
endif

else ifeq ($(MAKE_RESTARTS)$(findstring n,$(firstword -$(MAKEFLAGS))),)

# Make remakes an included file before all else, and then starts again: so every rule, and every call of
# pkg-config, sees what was installed. It would do so even under -n, hence the test above.
include $(BUILD)/installed.mk
$(BUILD)/installed.mk: FORCE
	@$(call packages,install,$(TO_INSTALL))
	@mkdir -p $(@D) && touch $@

endif
