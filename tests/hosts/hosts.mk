CHECK_TESTS += test-hosts test-harm

test-hosts test-harm: test-%: $(STATIC_LIB) $(SHARED_LIB)
	@$(call suite,$*,env BUILD=$(BUILD) CC='$(CC)' CXX='$(CXX)' CFLAGS='$(CFLAGS)' \
	    LDFLAGS='$(LDFLAGS)' sh tests/hosts/$*.sh)
