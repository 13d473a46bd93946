# The plugins for clang and gcc. Each is one source file, which expands its list without the generator.
#
#     $(EXAMPLES)/on/clang-plugin-VERSION.so     for the clang and opt of that version of LLVM
#     $(EXAMPLES)/on/gcc-plugin.so

LLVM ?= 14
PLUGIN_GCC ?= gcc
GCC_PLUGIN := $(EXAMPLES)/on/gcc-plugin.so

# $(call clang_plugin_packages,VERSION)
clang_plugin_packages = g++ clang-$1 llvm-$1 llvm-$1-dev
# Where gcc is yet to be installed, the version is that of Debian 12.
GCC_PLUGIN_PACKAGES = g++ gcc-$(or $(shell $(PLUGIN_GCC) -dumpversion 2>/dev/null),12)-plugin-dev libgmp-dev

# $(call build_plugin,HEADERS). The compiler that loads a plugin supplies its own symbols.
build_plugin = $(CXX) -std=c++17 $(WARNINGS) -fPIC -fno-rtti -fno-exceptions -shared \
    -DMEASURE_COMPILATION_TIME -Iinclude -I$(<D) -isystem "$1" $(CPPFLAGS) $(CXXFLAGS) $(LDFLAGS) \
    $< $(STATIC_LIB) $(LIBS) -o $@
PLUGIN_INPUTS := $(HEADERS) $(STATIC_LIB) $(FLAGS_STAMP)

$(EXAMPLES)/on/clang-plugin-%.so: $(addprefix examples/clang-plugin/,plugin.cpp timers.def) $(PLUGIN_INPUTS)
	@mkdir -p $(@D)
	$(call build_plugin,$$(llvm-config-$* --includedir))

$(GCC_PLUGIN): $(addprefix examples/gcc-plugin/,plugin.cpp timers.def) $(PLUGIN_INPUTS)
	@mkdir -p $(@D)
	$(call build_plugin,$$($(PLUGIN_GCC) -print-file-name=plugin)/include)

# ---- The demos: each compiles the library's sources with its plugin, and asks about the log. ----

.PHONY: demo-clang demo-gcc
DEMO_SOURCES ?= $(LIB_SOURCES)
DEMO_LOG ?= $(EXAMPLES)/$@.jsonl
COMMAND_PACKAGES := pkg-config libsimdjson-dev

# $(call plugin_demo,COMPILER AND ITS OPTION)
plugin_demo = sh examples/plugin-demo.sh $(BUILD)/tickslot $(DEMO_LOG) '$(DEMO_SOURCES)' \
    $1=$(abspath $<) -std=c11 -O2 -Iinclude $(ARGS)

NEEDS_demo-clang = $(call clang_plugin_packages,$(LLVM)) $(COMMAND_PACKAGES)
demo-clang: $(EXAMPLES)/on/clang-plugin-$(LLVM).so $(BUILD)/tickslot ## time clang's passes [LLVM=19 ARGS=-O3]
	$(call plugin_demo,clang-$(LLVM) -fpass-plugin)

NEEDS_demo-gcc = $(GCC_PLUGIN_PACKAGES) $(COMMAND_PACKAGES)
demo-gcc: $(GCC_PLUGIN) $(BUILD)/tickslot ## time gcc's passes [ARGS=-O3]
	$(call plugin_demo,$(PLUGIN_GCC) -fplugin)
