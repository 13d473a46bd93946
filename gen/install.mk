# The ways out of the checkout: an install, the amalgamation and the tarball.

PREFIX ?= /usr/local
LIBDIR ?= lib
DIST_DIR ?= .

.PHONY: install uninstall amalgamation dist

INSTALLED := $(STATIC_LIB) $(SHARED_LIB) $(BLOCKS_LIB) $(GEN_BUNDLE) $(CLI)
INSTALLER = BUILD='$(BUILD)' VERSION=$(VERSION) SONAME=$(SONAME) LINK_NAME=$(LINK_NAME) \
    CLI='$(CLI)' RELOCATABLE='$(RELOCATABLE)' sh gen/package/install.sh

install: $(INSTALLED) ## install [PREFIX=/usr/local LIBDIR=lib DESTDIR=dir RELOCATABLE=1]
	@$(INSTALLER) install "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)"

uninstall: ## remove what `make install` wrote, given the same variables
	@$(INSTALLER) uninstall "$(DESTDIR)" "$(PREFIX)" "$(LIBDIR)"

AMALGAMATION := $(BUILD)/amalgamation/tickslot.h $(BUILD)/amalgamation/tickslot.c
amalgamation: $(AMALGAMATION) ## the library as tickslot.h and tickslot.c, in BUILD/amalgamation
$(AMALGAMATION): $(BUILD)/amalgamation/tickslot.%: gen/package/amalgamate.sh LICENSE $(HEADERS) \
    $(LIB_SOURCES) src/blocks/callback.c $(wildcard $(LAYERS:%=src/%/*.h))
	@mkdir -p $(@D)
	sh $< $* > $@

dist: ## tickslot-VERSION.tar.gz [DIST_DIR=.]
	sh gen/package/dist.sh tickslot-$(VERSION) "$(DIST_DIR)"
