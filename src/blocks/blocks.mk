# The callback that counts blocks, in an archive of its own.

BLOCKS_FLAG := -fsanitize-coverage=trace-pc
BLOCKS_OBJECT := $(BUILD)/src/blocks/callback.o
BLOCKS_LIB := $(BUILD)/libtickslot-blocks.a

# Our own code is never counted. With LTO, gcc would go by the flags of the user's link.
$(LIB_OBJECTS) $(SHARED_OBJECTS) $(BLOCKS_OBJECT): COMPILE += -fno-sanitize-coverage=trace-pc -fno-lto

all: $(BLOCKS_LIB)

$(BLOCKS_OBJECT): src/blocks/callback.c $(FLAGS_STAMP)
	@mkdir -p $(@D)
	$(COMPILE) -fPIC -fvisibility=hidden -c $< -o $@

$(BLOCKS_LIB): $(BLOCKS_OBJECT)
	rm -f $@ && $(AR) rcs $@ $^

-include $(BLOCKS_OBJECT:.o=.d)
