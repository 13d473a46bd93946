# The runtime's Check suites.

RUNTIME_TEST_DIR := $(BUILD)/tests/runtime
runtime_tests = $(patsubst %,tests/runtime/%.c,$(1))
# These need no fork and no json-c, so they run on every system.
PORTABLE_TESTS := $(call runtime_tests,support accounting model profiles hooks table threads real_clock)
HOT_PATH_TESTS := $(call runtime_tests,support main hot_path accounting model profiles hooks)
RUNTIME_TESTS := $(filter-out %/hot_path.c,$(wildcard tests/runtime/*.c))
SPIED_CALLS := tks_heap_take tks_heap_resize tks_heap_give_back write pwrite64 pread64 ftruncate64 syscall tks_os_cpu_ns
COMMA_LOCALE := de_DE.UTF-8

$(RUNTIME_TEST_DIR)/%.o: tests/runtime/%.c $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE) -Itests/runtime -DCOMMA_LOCALE='"$(COMMA_LOCALE)"' \
	    $(shell $(PKG_CONFIG) --cflags check json-c) -c $< -o $@

$(RUNTIME_TEST_DIR)/spied-library.o: $(LIB_OBJECTS)
	@mkdir -p $(@D)
	$(CC) -r -nostdlib $(SPIED_CALLS:%=-Wl,--wrap=%) $^ -o $@

$(RUNTIME_TEST_DIR)/all: $(RUNTIME_TESTS:%.c=$(BUILD)/%.o) $(RUNTIME_TEST_DIR)/spied-library.o
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(shell $(PKG_CONFIG) --libs check json-c) $(LIBS) -o $@

# It depends on the other program only to be rebuilt when a header changes.
$(RUNTIME_TEST_DIR)/hot-path: $(HOT_PATH_TESTS) $(LIB_SOURCES) $(RUNTIME_TEST_DIR)/all
	$(CC) -std=c11 $(WARNINGS) -Iinclude -Itests/runtime $(CHECK_CFLAGS) $(CFLAGS) $(LDFLAGS) \
	    -DTKS_PLAIN_POSIX -DON_HOT_PATH $(filter %.c,$^) $(CHECK_LIBS) $(LIBS) \
	    -Wl,--wrap=tks_os_monotonic_ns,--wrap=tks_os_counter_is_sound -o $@

$(RUNTIME_TEST_DIR)/$(COMMA_LOCALE):
	@mkdir -p $(@D)
	localedef -i de_DE -f UTF-8 $@

CHECK_TESTS += test-runtime test-hot-path
# A user's own settings must not reach the tests.
unexport $(filter TICKSLOT_%,$(if $(filter test%,$(MAKECMDGOALS)),$(.VARIABLES)))

test-runtime: $(RUNTIME_TEST_DIR)/all $(RUNTIME_TEST_DIR)/$(COMMA_LOCALE)
	@$(call suite,runtime,env -C $(<D) ./all)

test-hot-path: $(RUNTIME_TEST_DIR)/hot-path
	@$(call suite,hot-path,env -C $(<D) ./hot-path)

-include $(wildcard $(RUNTIME_TEST_DIR)/*.d)
