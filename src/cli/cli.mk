# The tickslot command. CLI is its path, or empty where json-c is missing.

JSON_CFLAGS := $(shell $(PKG_CONFIG) --cflags json-c 2>/dev/null)
JSON_LIBS := $(shell $(PKG_CONFIG) --libs json-c 2>/dev/null)
CLI := $(if $(JSON_LIBS),$(BUILD)/tickslot)

CLI_PAGE := $(addprefix src/cli/page/,page.html page.css format.js flame.js tables.js plot.js page.js)
CLI_SOURCES := $(sort $(wildcard src/cli/*.c))
CLI_OWN_OBJECTS := $(CLI_SOURCES:%.c=$(BUILD)/%.o)
CLI_BORROWED := $(addprefix src/,base/memory.c base/text.c record/faults.c profile/labels.c \
    profile/rows.c output/table.c)
CLI_OBJECTS := $(CLI_OWN_OBJECTS) $(BUILD)/src/cli/page.o $(CLI_BORROWED:%.c=$(BUILD)/%.o)
CLI_LIBS = $(JSON_LIBS) -lm

.PHONY: no-cli
all: $(or $(CLI),no-cli)
no-cli:
	@echo "note: left out the tickslot command, as $(PKG_CONFIG) finds no json-c (libjson-c-dev)"

$(BUILD)/tickslot: $(CLI_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ $(CLI_LIBS) -o $@

$(CLI_OWN_OBJECTS): $(BUILD)/%.o: %.c $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE) $(JSON_CFLAGS) -c $< -o $@

$(BUILD)/src/cli/page.c: src/cli/page/embed.sh $(CLI_PAGE)
	@mkdir -p $(@D)
	sh $^ >$@

$(BUILD)/src/cli/page.o: $(BUILD)/src/cli/page.c $(FLAGS_STAMP)
	$(COMPILE) -c $< -o $@

-include $(CLI_OWN_OBJECTS:.o=.d)
