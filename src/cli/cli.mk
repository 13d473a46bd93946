# The tickslot command. CLI is its path, or empty where simdjson is missing.

JSON_CFLAGS := $(shell $(PKG_CONFIG) --cflags json-c 2>/dev/null)
JSON_LIBS := $(shell $(PKG_CONFIG) --libs json-c 2>/dev/null)
SIMDJSON_CFLAGS := $(shell $(PKG_CONFIG) --cflags simdjson 2>/dev/null)
SIMDJSON_LIBS := $(shell $(PKG_CONFIG) --libs simdjson 2>/dev/null)
CLI := $(if $(SIMDJSON_LIBS),$(BUILD)/tickslot)

CLI_PAGE := $(addprefix src/cli/page/,page.html page.css format.js flame.js tables.js plot.js page.js)
CLI_SOURCES := $(sort $(wildcard src/cli/*.c))
CLI_OWN_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/%.o)
CLI_BORROWED := $(addprefix src/,base/memory.c base/text.c record/faults.c profile/labels.c \
    profile/rows.c output/table.c)
CLI_OBJECTS := $(CLI_OWN_OBJECTS) $(BUILD)/src/cli/page.o $(CLI_BORROWED:%.c=$(BUILD)/%.o)
# clang reads -lstdc++ as the system's C++ library, whichever that is.
CLI_LIBS = $(JSON_LIBS) $(SIMDJSON_LIBS) -lstdc++ -lm

# The two lowest layers, which the tests of the reader link alone.
CLI_LOG_C_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(wildcard src/cli/base/*.c src/cli/log/*.c))
CLI_JSON_OBJECT := $(BUILD)/src/cli/log/json.o

.PHONY: no-cli
all: $(or $(CLI),no-cli)
no-cli:
	@echo "note: left out the tickslot command, as $(PKG_CONFIG) finds no simdjson (libsimdjson-dev)"

$(BUILD)/tickslot: $(CLI_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CLI_LIBS) -o $@

$(CLI_OWN_OBJECTS) $(CLI_LOG_C_OBJECTS): $(BUILD)/%.o: %.c $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE) $(JSON_CFLAGS) -c $< -o $@

$(CLI_JSON_OBJECT): src/cli/log/json.cpp $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(CXX) -std=c++17 $(WARNINGS) $(SIMDJSON_CFLAGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@

$(BUILD)/src/cli/page.c: src/cli/page/embed.sh $(CLI_PAGE)
	@mkdir -p $(@D)
	sh $^ >$@

$(BUILD)/src/cli/page.o: $(BUILD)/src/cli/page.c $(FLAGS_STAMP)
	$(COMPILE) -c $< -o $@

-include $(CLI_OWN_OBJECTS:.o=.d) $(CLI_LOG_C_OBJECTS:.o=.d) $(CLI_JSON_OBJECT:.o=.d)
