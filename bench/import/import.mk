# `tickslot import` against simdjson's bare parse, on real traces. run.sh has the method.

IMPORT_MB ?= 1000
IMPORT_BENCH := $(BUILD)/bench/import

.PHONY: bench-import
NEEDS_bench-import := clang-14 clang-19
bench-import: $(BUILD)/tickslot $(BUILD)/bench/report/measure $(IMPORT_BENCH)/parse
	@sh bench/import/run.sh $(abspath $^) $(IMPORT_MB)

$(IMPORT_BENCH)/parse: bench/import/parse.cpp $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(WARNINGS) $(SIMDJSON_CFLAGS) $(CPPFLAGS) $(CXXFLAGS) $(LDFLAGS) $< \
	    $(SIMDJSON_LIBS) -o $@
