# `tickslot report` against json-c's bare parse of the same log.

REPORT_KERNELS ?= 100000
REPORT_BENCH := $(BUILD)/bench/report

.PHONY: bench-report
bench-report: $(BUILD)/tickslot $(REPORT_BENCH)/write_log $(REPORT_BENCH)/measure
	@set -e; logs=$$(mktemp -d); trap 'rm -rf "$$logs"' EXIT; \
	    $(REPORT_BENCH)/write_log $(REPORT_KERNELS) "$$logs/whole"; \
	    $(REPORT_BENCH)/write_log $$(($(REPORT_KERNELS) / 10)) "$$logs/tenth"; \
	    $(REPORT_BENCH)/measure $< "$$logs/whole" "$$logs/tenth"

$(REPORT_BENCH)/write_log: bench/report/write_log.c $(STATIC_LIB)
	@mkdir -p $(@D)
	$(COMPILE) $(LDFLAGS) $< $(STATIC_LIB) $(LIBS) -lm -o $@

$(REPORT_BENCH)/measure: bench/report/measure.c $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE) $(JSON_CFLAGS) $(LDFLAGS) $< $(JSON_LIBS) -o $@
