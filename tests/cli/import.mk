# The tests of `tickslot import`: on small traces of our own, and on real clangs.

CI_TESTS += test-cli-clang
NEEDS_test-cli-clang := clang-14 clang-19 clang-22 lld-22
test-cli-clang: $(BUILD)/tickslot
	@$(call suite,cli-clang,env BUILD=$(BUILD) sh tests/cli/clang.sh)
