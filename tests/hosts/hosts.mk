CHECK_TESTS += test-hosts

test-hosts: $(STATIC_LIB) $(SHARED_LIB)
	@$(call suite,hosts,env BUILD=$(BUILD) CC='$(CC)' CXX='$(CXX)' CFLAGS='$(CFLAGS)' \
	    LDFLAGS='$(LDFLAGS)' sh tests/hosts/hosts.sh)
