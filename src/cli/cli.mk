# The tickslot command. CLI is its path, or empty where simdjson is missing.

SIMDJSON_CFLAGS := $(shell $(PKG_CONFIG) --cflags simdjson 2>/dev/null)
SIMDJSON_LIBS := $(shell $(PKG_CONFIG) --libs simdjson 2>/dev/null)
CLI := $(if $(SIMDJSON_LIBS),$(BUILD)/tickslot)

# Each page's files, in the order in which they are joined.
PAGE_COMMON := $(addprefix src/cli/print/page/common/,style.css basics.js widgets.js)
PAGES := report comparison history
PAGE_report := $(addprefix src/cli/print/page/report/,style.css figures.js page.js)
PAGE_comparison := $(addprefix src/cli/print/page/comparison/,style.css page.js)
PAGE_history := $(addprefix src/cli/print/page/history/,style.css page.js)
CLI_SOURCES := $(sort $(wildcard src/cli/*/*.c))
CLI_C_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/%.o)
CLI_CXX_SOURCES := $(sort $(wildcard src/cli/log/*.cpp))
CLI_CXX_OBJECTS := $(CLI_CXX_SOURCES:%.cpp=$(BUILD)/%.o)
CLI_PAGE_SOURCES := $(PAGES:%=$(BUILD)/src/cli/print/%_page.c)
CLI_BORROWED := $(addprefix src/,base/memory.c base/text.c core/table.c parts/cutoff.c)
# What it borrows takes memory from malloc, as the rest of the command does.
CLI_HEAP := $(BUILD)/src/base/heap_of_command.o
CLI_OBJECTS := $(CLI_C_OBJECTS) $(CLI_CXX_OBJECTS) $(CLI_PAGE_SOURCES:.c=.o) \
    $(CLI_BORROWED:%.c=$(BUILD)/%.o) $(CLI_HEAP)
# clang reads -lstdc++ as the system's C++ library, whichever that is.
CLI_LIBS = $(SIMDJSON_LIBS) $$(sed -n 2p $(DEMANGLER)) -lstdc++ -lm $(LIBS)

# The demangler is that of the newest of these LLVMs. With none, it is the C++ library's.
LLVM_CONFIG ?= $(foreach folder,$(subst :, ,$(PATH)),$(wildcard $(folder)/llvm-config $(folder)/llvm-config-[0-9]*))
DEMANGLER := $(BUILD)/demangler.flags
$(BUILD)/llvms: FORCE
	@mkdir -p $(@D)
	@for config in $(LLVM_CONFIG); do ls $$($$config --libdir)/libLLVMDemangle.a; done 2>/dev/null | sort -u >$@.new; \
	    cmp -s $@.new $@ && rm $@.new || mv $@.new $@
$(DEMANGLER): src/cli/log/find_demangler.sh $(BUILD)/llvms $(FLAGS_STAMP)
	@sh $< '$(LLVM_CONFIG)' $(CXX) $(CPPFLAGS) $(CXXFLAGS) $(LDFLAGS) >$@
$(BUILD)/src/cli/log/demangle.o: $(DEMANGLER)
$(BUILD)/src/cli/log/demangle.o: private SIMDJSON_CFLAGS = $$(sed -n 1p $(DEMANGLER))

.PHONY: no-cli
all: $(or $(CLI),no-cli)
no-cli:
	@echo "note: left out the tickslot command, as $(PKG_CONFIG) finds no simdjson (libsimdjson-dev)"

$(BUILD)/tickslot: $(CLI_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CLI_LIBS) -o $@

$(CLI_C_OBJECTS): $(BUILD)/%.o: %.c $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE) -c $< -o $@

$(CLI_CXX_OBJECTS): $(BUILD)/%.o: %.cpp $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(WARNINGS) $(SIMDJSON_CFLAGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(CLI_PAGE_SOURCES): $(BUILD)/src/cli/print/%_page.c: src/cli/print/page/embed.sh src/cli/print/page/%/page.html \
    $(PAGE_COMMON) $(foreach page,$(PAGES),$(PAGE_$(page)))
	@mkdir -p $(@D)
	sh $< $* src/cli/print/page/$*/page.html $(PAGE_COMMON) $(PAGE_$*) >$@

$(CLI_PAGE_SOURCES:.c=.o): %.o: %.c $(FLAGS_STAMP)
	$(COMPILE) -c $< -o $@

-include $(CLI_C_OBJECTS:.o=.d) $(CLI_CXX_OBJECTS:.o=.d)

$(CLI_HEAP): src/base/heap.c $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE) -DTKS_USE_MALLOC -c $< -o $@
