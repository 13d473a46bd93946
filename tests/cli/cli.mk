# The tests of the tickslot command. The programs here link its objects, less the one with main.

CLI_TESTS := $(BUILD)/tests/cli
CLI_PARTS := $(filter-out %/main.o,$(CLI_OBJECTS))
CLI_CHECKS := kernels waiting summary outliers growth growth_simulation compare exact gate noise depth statistics simulation
CLI_SCRIPTS := copies omissions units commands real_compilers identity diff real_input launch scaling
CLI_SCRIPTS += clock_choice import blind_spots together losses
CLI_SCRIPTS += last_words html markdown diff_html manual hot_functions
CLI_SCRIPTS += history cutoff trace_format names overview
CLI_FUZZ_RUNS ?= 20000

CHECK_TESTS += $(CLI_CHECKS:%=test-cli-%)
TESTS += $(CLI_SCRIPTS:%=test-cli-%) test-cli-assertions
CI_TESTS += test-cli-many_tables test-cli-page
SLOW_TESTS += test-cli-fuzz

CLI_MADE_UP := $(CLI_TESTS)/made_up.o

$(CLI_MADE_UP): tests/cli/analysis/made_up.c $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE) $(CHECK_CFLAGS) -c $< -o $@

$(CLI_CHECKS:%=$(CLI_TESTS)/%): $(CLI_TESTS)/%: tests/cli/analysis/%.c $(CLI_MADE_UP) $(CLI_PARTS)
	$(COMPILE) $(CHECK_CFLAGS) $(LDFLAGS) $< $(CLI_MADE_UP) $(CLI_PARTS) $(CLI_LIBS) $(CHECK_LIBS) -o $@

$(CLI_TESTS)/subject $(CLI_TESTS)/mortal: $(CLI_TESTS)/%: tests/cli/%.c $(STATIC_LIB)
	@mkdir -p $(@D)
	$(COMPILE) -Itests/cli $(LDFLAGS) $< $(STATIC_LIB) $(LIBS) -o $@

CHECK_TESTS += test-cli-document
$(CLI_TESTS)/document: tests/cli/document.c $(CLI_PARTS)
	@mkdir -p $(@D)
	$(COMPILE) $(CHECK_CFLAGS) $(LDFLAGS) $< $(CLI_PARTS) $(CLI_LIBS) $(CHECK_LIBS) -o $@

CLI_TEST_TOOLS := $(BUILD)/tickslot $(CLI_TESTS)/subject

$(CLI_CHECKS:%=test-cli-%) test-cli-document: test-cli-%: $(CLI_TESTS)/%
	@$(call suite,cli-$*,$<)

$(CLI_SCRIPTS:%=test-cli-%): test-cli-%: $(CLI_TEST_TOOLS)
	@$(call suite,cli-$*,env BUILD=$(BUILD) sh tests/cli/$*.sh)

CI_TESTS += test-cli-recording
NEEDS_test-cli-recording := linux-perf
test-cli-recording: $(BUILD)/tickslot $(STATIC_LIB) $(BUILD)/libtickslot-blocks.a
	@$(call suite,cli-recording,env BUILD=$(BUILD) sh tests/cli/recording.sh)

NEEDS_test-cli-last_words := tmux
test-cli-last_words test-cli-together test-cli-losses test-cli-faults: $(CLI_TESTS)/mortal

# The man page is kept in the tree, so that an install need not run what it has built.
$(CLI_TESTS)/manual: tests/cli/manual.c $(CLI_PARTS)
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) $< $(CLI_PARTS) $(CLI_LIBS) -o $@
test-cli-manual: $(CLI_TESTS)/manual

.PHONY: man
man: $(CLI_TESTS)/manual ## write the options of docs/man/tickslot.1 from the command's table
	$< <docs/man/tickslot.1 >$(BUILD)/tickslot.1
	cp $(BUILD)/tickslot.1 docs/man/tickslot.1

# Not among the scripts above, since LeakSanitizer cannot run under strace.
CI_TESTS += test-cli-faults
NEEDS_test-cli-faults := strace
test-cli-faults: $(CLI_TEST_TOOLS)
	@$(call suite,cli-faults,env BUILD=$(BUILD) sh tests/cli/faults.sh)

test-cli-assertions:
	@mkdir -p $(BUILD)
	@$(call suite,cli-assertions,env BUILD=$(BUILD) sh tests/cli/assertions.sh)

NEEDS_test-cli-fuzz := libclang-rt-dev
FUZZ_FLAGS := -O1 -g -fsanitize=fuzzer,address,undefined -fno-sanitize-recover=all
test-cli-fuzz: $(CLI_PAGE_SOURCES)
	@mkdir -p $(CLI_TESTS)
	for source in $(CLI_CXX_SOURCES); do clang -std=c++17 $(FUZZ_FLAGS) $(SIMDJSON_CFLAGS) -c $$source \
	    -o $(CLI_TESTS)/fuzz-$$(basename $$source).o || exit; done
	clang -std=c11 $(FUZZ_FLAGS) -fsanitize-link-c++-runtime -DTKS_USE_MALLOC -Iinclude tests/cli/fuzz.c \
	    $(filter-out %/main.c,$(CLI_SOURCES)) $^ $(CLI_BORROWED) src/base/heap.c $(CLI_TESTS)/fuzz-*.cpp.o \
	    $(SIMDJSON_LIBS) -lstdc++ -lm -o $(CLI_TESTS)/fuzz
	@$(call suite,cli-fuzz,env BUILD=$(BUILD) RUNS=$(CLI_FUZZ_RUNS) sh tests/cli/fuzz.sh)

# The counts are left in $(CLI_TESTS)/many_tables.figures.
NEEDS_test-cli-many_tables := valgrind
test-cli-many_tables: $(CLI_TEST_TOOLS)
	@$(call suite,cli-many_tables,env BUILD=$(BUILD) sh tests/cli/many_tables.sh)

# The screenshots are left in $(CLI_TESTS)/screenshots.
NEEDS_test-cli-page = $(VIEWER_NEEDS) firefox-esr fonts-dejavu-core
test-cli-page: $(CLI_TEST_TOOLS)
	@$(call suite,cli-page,env BUILD=$(BUILD) VIEWER=$(VIEWER) sh tests/cli/page.sh)

CI_TESTS += test-cli-history_page test-cli-costs_page
NEEDS_test-cli-history_page = $(VIEWER_NEEDS) fonts-dejavu-core
NEEDS_test-cli-costs_page = $(NEEDS_test-cli-history_page)
test-cli-history_page test-cli-costs_page: test-cli-%: $(CLI_TEST_TOOLS)
	@$(call suite,cli-$*,env BUILD=$(BUILD) VIEWER=$(VIEWER) sh tests/cli/$*.sh)

-include $(wildcard $(CLI_TESTS)/*.d)
