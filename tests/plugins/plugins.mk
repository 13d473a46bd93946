# <tickslot/llvm.h>, and the plugins for clang and gcc.

LLVM_TESTS := test-llvm-14 test-llvm-19 test-llvm-22
CI_TESTS += $(LLVM_TESTS) test-gcc-plugin test-installed-plugins test-conda-gcc

# Unoptimised, as that builds in half the time.
$(BUILD)/tests/plugins/host-%: tests/plugins/host.cpp tests/plugins/timers.def $(HEADERS) $(STATIC_LIB)
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(WARNINGS) -DMEASURE_COMPILATION_TIME -Iinclude -I$(<D) \
	    -isystem "$$(llvm-config-$* --includedir)" $(CPPFLAGS) $(LDFLAGS) $< $(STATIC_LIB) \
	    $$(llvm-config-$* --ldflags --libs) $(LIBS) -o $@

NEEDS_test-llvm-14 = $(call clang_plugin_packages,14)
NEEDS_test-llvm-19 = $(call clang_plugin_packages,19) lld-19
NEEDS_test-llvm-22 = $(call clang_plugin_packages,22) lld-22
$(LLVM_TESTS): test-llvm-%: $(BUILD)/tests/plugins/host-% $(EXAMPLES)/on/clang-plugin-%.so $(BUILD)/tickslot
	@$(call suite,llvm-$*,env BUILD=$(BUILD) sh tests/plugins/llvm.sh $*)

NEEDS_test-gcc-plugin = $(GCC_PLUGIN_PACKAGES)
test-gcc-plugin: $(GCC_PLUGIN) $(BUILD)/tickslot
	@$(call suite,gcc-plugin,env BUILD=$(BUILD) sh tests/plugins/gcc.sh $(PLUGIN_GCC))

NEEDS_test-installed-plugins = $(call clang_plugin_packages,22) lld-22 $(GCC_PLUGIN_PACKAGES) cmake
test-installed-plugins: $(CONSUMER_PREFIX)/stamp
	@$(call suite,installed-plugins,env BUILD=$(BUILD) sh tests/plugins/installed.sh)

# Its gcc comes first on the PATH. The system's builds the plugin.
NEEDS_test-conda-gcc := conda:gxx libgmp-dev
test-conda-gcc: $(CONSUMER_PREFIX)/stamp
	@$(call suite,conda-gcc,env BUILD=$(BUILD) CXX=$(shell command -v g++) sh tests/plugins/gcc.sh gcc installed)
