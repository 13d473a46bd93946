# The tests of how logs are read. Those of the log layer link nothing above it, so
# LeakSanitizer stays on for them.

LOG_CHECKS := log spoilt_watch
LOG_LAYER := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/cli/base/*.c src/cli/log/*.c)) \
    $(CLI_CXX_OBJECTS) $(addprefix $(BUILD)/src/,base/heap_of_command.o base/memory.o base/text.o)

CHECK_TESTS += $(LOG_CHECKS:%=test-cli-%)

$(LOG_CHECKS:%=$(BUILD)/tests/cli/%): $(BUILD)/%: %.c $(LOG_LAYER)
	@mkdir -p $(@D)
	$(COMPILE) $(CHECK_CFLAGS) $(LDFLAGS) $< $(LOG_LAYER) $(CLI_LIBS) $(CHECK_LIBS) -o $@

$(LOG_CHECKS:%=test-cli-%): test-cli-%: $(BUILD)/tests/cli/%
	@$(call suite,cli-$*,$<)

CI_TESTS += test-cli-duckdb
NEEDS_test-cli-duckdb := conda:duckdb-cli
test-cli-duckdb: $(BUILD)/tickslot $(BUILD)/tests/cli/subject
	@$(call suite,cli-duckdb,env BUILD=$(BUILD) sh tests/cli/duckdb.sh)
