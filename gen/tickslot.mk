# Adds a list of timers to a GNU Make build. Include it from an install or a copy of the sources:
#
#     include path/to/tickslot.mk
#     $(call tickslot_add_timers,TARGET,LIST,OBJECTS[,OPTIONS])
#
# OBJECTS get the generated header, through CPPFLAGS, CFLAGS and CXXFLAGS. TARGET gets the table's
# object and the library as prerequisites, so its recipe should link $^. OPTIONS go to tickslot-gen.
# `make MEASURE_COMPILATION_TIME=1` compiles timing in, and TICKSLOT_BLOCKS=1 beside it builds TARGET
# to count basic blocks. Everything is written under TICKSLOT_BUILD.

ifndef tickslot_here
tickslot_here := $(dir $(lastword $(MAKEFILE_LIST)))
tickslot_goal := $(.DEFAULT_GOAL)

TICKSLOT_BUILD ?= build/tickslot
TICKSLOT_PYTHON ?= python3

# `make install` writes here the way from the prefix to the libraries.
tickslot_libdir :=

ifneq ($(tickslot_libdir),)

tickslot_root := $(realpath $(tickslot_here)../..)
tickslot_generator := $(tickslot_root)/bin/tickslot-gen
TICKSLOT_LIBRARY ?= $(tickslot_root)/$(tickslot_libdir)/libtickslot.a
TICKSLOT_BLOCKS_LIBRARY ?= $(tickslot_root)/$(tickslot_libdir)/libtickslot-blocks.a

else

tickslot_root := $(tickslot_here)..
tickslot_generator := $(tickslot_here)tickslot-gen $(wildcard $(tickslot_here)tickslot_gen/*.py)
tickslot_runtime := $(TICKSLOT_BUILD)/tickslot
TICKSLOT_LIBRARY ?= $(TICKSLOT_BUILD)/libtickslot.a
TICKSLOT_BLOCKS_LIBRARY ?= $(TICKSLOT_BUILD)/libtickslot-blocks.a
# Our own code is never counted. With LTO, gcc would go by the flags of the link.
tickslot_compile = $(CC) -O2 $(CFLAGS) -fno-sanitize-coverage=trace-pc -fno-lto -std=c11 -fPIC -w -c

$(tickslot_runtime).h $(tickslot_runtime).c: $(tickslot_runtime).%: \
    $(tickslot_here)package/amalgamate.sh $(wildcard $(tickslot_root)/include/tickslot/*.h \
    $(tickslot_root)/src/*/*.[ch])
	@mkdir -p $(@D)
	sh $< $* > $@.tmp && mv $@.tmp $@

# An archive, so that a program with timing compiled out takes nothing from it.
$(TICKSLOT_BUILD)/libtickslot.a: $(tickslot_runtime).c $(tickslot_runtime).h
	$(tickslot_compile) $< -o $(tickslot_runtime).o
	rm -f $@ && $(AR) rcs $@ $(tickslot_runtime).o

$(TICKSLOT_BUILD)/libtickslot-blocks.a: $(tickslot_root)/src/blocks/callback.c $(tickslot_runtime).c
	$(tickslot_compile) -I$(tickslot_root)/include $< -o $(tickslot_runtime)-blocks.o
	rm -f $@ && $(AR) rcs $@ $(tickslot_runtime)-blocks.o

endif

tickslot_blocks = $(if $(filter-out 0 OFF FALSE,$(TICKSLOT_BLOCKS)),-fsanitize-coverage=trace-pc)
tickslot_libraries = $(if $(tickslot_blocks),$(TICKSLOT_BLOCKS_LIBRARY)) $(TICKSLOT_LIBRARY)

tickslot_switch = $(if $(strip $(MEASURE_COMPILATION_TIME)), \
    -DMEASURE_COMPILATION_TIME=$(strip $(MEASURE_COMPILATION_TIME)))
# The flags that decide the mode, wherever the user put them. The last three are IGC's.
tickslot_mode = $(filter $(foreach macro,MEASURE_COMPILATION_TIME DLL_MODE _DEBUG _INTERNAL, \
    -D$(macro) -D$(macro)=%),$(subst -D ,-D,$(strip $(CPPFLAGS) $(CFLAGS) $(CXXFLAGS))))

tickslot_quote = '$(subst ','\'',$1)'
# A recipe that keeps $1 in the target, and changes it only when $1 does.
tickslot_keep = mkdir -p $(@D) && text=$(call tickslot_quote,$(strip $1)) && \
    { printf '%s\n' "$$text" | cmp -s - $@ || printf '%s\n' "$$text" > $@; }

tickslot_name = $(or $(patsubst --name=%,%,$(filter --name=%,$(subst --name ,--name=,$(strip $2)))), \
    $(basename $(notdir $1)))
tickslot_without_depfile = $(foreach object,$1,$(if $(wildcard $(basename $(object)).d),,$(object)))

# Adds to the variable $1. Only a value from the command line needs `override`, which would make the
# user's own later additions for that target vanish.
tickslot_add_to = $(if $(filter command_line environment_override, \
    $(subst $() ,_,$(origin $1))),override) $1 +=

# An object that only inherits the target's flags has no rule that ties it to the header.
tickslot_check_object = $(if $(filter-out $(TICKSLOT_BUILD:./%=%)/% $(tickslot_warned),$(filter %.o,$@)), \
    $(eval tickslot_warned += $@)$(warning $@ does not follow the list or the mode: \
    name it in the third argument of tickslot_add_timers))

tickslot_add_timers = $(if $(and $(filter 1,$(words $1)),$(filter 1,$(words $2))),,$(error usage: \
    $$(call tickslot_add_timers,TARGET,LIST,OBJECTS[,OPTIONS])))$(eval \
    tickslot_goal := $(.DEFAULT_GOAL))$(eval $(call tickslot_rules,$(strip \
    $1),$(strip $2),$3,$4,$(TICKSLOT_BUILD)/$(subst /,_,$(strip $1)).timers/$(strip \
    $(call tickslot_name,$2,$4))))$(eval .DEFAULT_GOAL := $(tickslot_goal))

# $1 to $4 are tickslot_add_timers's; $5 is the generated files' path without a suffix.
# A recipe marked + runs under -n and -q too, which then see that nothing has changed.
define tickslot_rules
$1: $5.o $(if $(filter %.a,$1),,$(tickslot_libraries))
$1: $(call tickslot_add_to,LDLIBS) $(strip -pthread $(tickslot_blocks))
$1 $3: $(call tickslot_add_to,CFLAGS) $(tickslot_blocks)
$1 $3: $(call tickslot_add_to,CXXFLAGS) $(tickslot_blocks)
tickslot_flags_$5 = -I$(patsubst %/,%,$(dir $5)) -I$(tickslot_root)/include $$(tickslot_switch) \
    $(if $(strip $3),,$$(tickslot_check_object))
$(or $(strip $3),$1): $(call tickslot_add_to,CPPFLAGS) $$(tickslot_flags_$5)
$(or $(strip $3),$1): $(call tickslot_add_to,CFLAGS) $$(tickslot_flags_$5)
$(or $(strip $3),$1): $(call tickslot_add_to,CXXFLAGS) $$(tickslot_flags_$5)

# An object's depfile says whether it includes the header. Without one, it is taken to.
$3: $5.mode | $5.h
$(call tickslot_without_depfile,$3) $5.o: $5.h $(wildcard $(tickslot_root)/include/tickslot/*.h)
-include $(wildcard $(addsuffix .d,$(basename $3)) $5.stamp.d)

$5.o: $5.c $5.mode
	$$(CC) $$(CPPFLAGS) $$(CFLAGS) $$(tickslot_mode) $$(tickslot_switch) \
	    -I$(tickslot_root)/include -fPIC -c $5.c -o $$@

# The stamp, as the generator leaves a file untouched when its text is the same.
$5.h $5.c: $5.stamp ; +
$5.stamp: $2 $5.options $(tickslot_generator) \
    $(if $(word 2,$(wildcard $5.h $5.c)),,tickslot_always)
	CC=$$(call tickslot_quote,$$(CC)) $$(TICKSLOT_PYTHON) $(firstword $(tickslot_generator)) $2 \
	    -o $$(@D) --stamp $$@ --depfile $$@.d $4

$5.mode: tickslot_always
	+@$$(call tickslot_keep,$$(sort $$(tickslot_mode) $$(tickslot_switch) $(tickslot_blocks)))
$5.options: tickslot_options := $2 $4
$5.options: tickslot_always
	+@$$(call tickslot_keep,$$(tickslot_options))
endef

.PHONY: tickslot_always
.DEFAULT_GOAL := $(tickslot_goal)
endif
