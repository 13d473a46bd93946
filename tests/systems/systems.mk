# The library and its portable tests, built for other systems and run here. Each system is this same
# Makefile with another compiler: NEEDS_test-SYSTEM, SYSTEM_make, and SYSTEM_run to start a program.

SYSTEMS := aarch64 i686 musl windows posix

NEEDS_test-aarch64 := qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
aarch64_make := CC=aarch64-linux-gnu-gcc AR=aarch64-linux-gnu-ar LDFLAGS=-static
aarch64_run := qemu-aarch64

NEEDS_test-i686 := qemu-user gcc-i686-linux-gnu libc6-dev-i386-cross
i686_make := CC=i686-linux-gnu-gcc AR=i686-linux-gnu-ar LDFLAGS=-static
i686_run := qemu-i386

NEEDS_test-musl := musl-tools
musl_make := CC=musl-gcc

NEEDS_test-windows := gcc-mingw-w64-x86-64-win32 wine wine64
windows_make := CC=x86_64-w64-mingw32-gcc AR=x86_64-w64-mingw32-ar LDFLAGS=-static EXE=.exe
# The empty overrides keep Wine from looking for .NET and a browser engine to install.
windows_run := env WINEPREFIX=$(abspath $(BUILD))/wine WINEDEBUG=-all \
    WINEDLLOVERRIDES=mscoree=\;mshtml= wine

posix_make := CPPFLAGS=-DTKS_PLAIN_POSIX

CI_TESTS += $(SYSTEMS:%=test-%)
.PHONY: test-systems run-portable
NEEDS_test-systems = $(call needs_of,$(SYSTEMS:%=test-%))
test-systems: $(SYSTEMS:%=test-%) ## the accounting on AArch64, 32-bit x86, musl, Windows, plain POSIX

$(SYSTEMS:%=test-%): test-%:
	@$(MAKE) -s run-portable BUILD=$(BUILD)/$* RESULTS=$(RESULTS) VARIANT=-$* CFLAGS='-O2 -Werror' \
	    $($*_make) RUN='$($*_run)'

PORTABLE := $(abspath $(BUILD))/portable
PORTABLE_PROGRAMS := $(patsubst %,$(PORTABLE)/%$(EXE),tests appender igc_ticks)
$(PORTABLE)/tests$(EXE): $(PORTABLE_TESTS) tests/systems/runner.c
$(PORTABLE)/appender$(EXE): tests/systems/appender.c
$(PORTABLE)/igc_ticks$(EXE): tests/systems/igc_ticks.c
$(PORTABLE_PROGRAMS): $(STATIC_LIB) $(HEADERS) $(wildcard tests/runtime/*.h tests/systems/*.h)
	@mkdir -p $(@D)
	$(CC) -std=c11 $(WARNINGS) -Iinclude -Itests/runtime -Itests/systems $(CFLAGS) $(LDFLAGS) \
	    $(filter %.c,$^) $(STATIC_LIB) $(LIBS) -o $@

run-portable: $(PORTABLE_PROGRAMS)
	@$(call suite,igc-ticks,$(RUN) $(PORTABLE)/igc_ticks$(EXE))
	@$(call suite,runtime,env -C $(PORTABLE) $(RUN) ./tests$(EXE))
	@$(call suite,append,env BUILD=$(BUILD) sh tests/systems/append.sh $(RUN) $(PORTABLE)/appender$(EXE))

# ---- Systems that are only built for ----

CI_TESTS += test-cross
NEEDS_test-cross := conda:zig=0.15
test-cross: $(STATIC_LIB) ## compile for macOS, FreeBSD and Android
	@$(call suite,cross,env BUILD=$(BUILD) sh tests/systems/cross.sh)

# ---- This system after a long uptime, a suspend or a large parent ----

MACHINE_TEST := $(BUILD)/tests/systems/machine
$(MACHINE_TEST): tests/systems/machine.c $(STATIC_LIB) $(HEADERS)
	@mkdir -p $(@D)
	$(CC) -std=c11 $(WARNINGS) -Iinclude -Itests/runtime $(CFLAGS) $(LDFLAGS) \
	    -Wl,--wrap=clock_gettime $< $(STATIC_LIB) $(LIBS) -o $@

TESTS += test-machine
test-machine: $(MACHINE_TEST)
	@$(call suite,machine,env BUILD=$(BUILD) sh tests/systems/machine.sh)
