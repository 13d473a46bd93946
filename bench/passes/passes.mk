# <tickslot/llvm.h> against LLVM's own timers, on opt -O2. run.sh has the method.

PASSES_ROUNDS ?= 15
PASSES_VERSIONS ?= 14 19

$(BENCH)/empty-%.so: bench/passes/empty.cpp $(FLAGS_STAMP) | $(STATIC_LIB)
	@mkdir -p $(@D)
	$(call build_plugin,$$(llvm-config-$* --includedir))

$(BENCH)/turns: bench/passes/turns.c $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(CC) -std=c11 $(WARNINGS) $(CFLAGS) $(LDFLAGS) $< -o $@

.PHONY: bench-passes
NEEDS_bench-passes = $(foreach version,$(PASSES_VERSIONS),$(call clang_plugin_packages,$(version)))
bench-passes: $(BENCH)/turns $(PASSES_VERSIONS:%=$(EXAMPLES)/on/clang-plugin-%.so) \
    $(PASSES_VERSIONS:%=$(BENCH)/empty-%.so)
	@for version in $(PASSES_VERSIONS); do \
	    sh bench/passes/run.sh $$version $(abspath $(EXAMPLES))/on/clang-plugin-$$version.so \
	        $(BENCH)/empty-$$version.so $< $(PASSES_ROUNDS) || exit; \
	done
