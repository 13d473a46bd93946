# Comparisons to share: diff's Markdown and its page.

TESTS += test-cli-markdown
CI_TESTS += test-cli-markdown_rendered

NEEDS_test-cli-markdown_rendered := cmark-gfm
test-cli-markdown test-cli-markdown_rendered: test-cli-%: $(BUILD)/tickslot $(BUILD)/tests/cli/subject
	@$(call suite,cli-$*,env BUILD=$(BUILD) sh tests/cli/$*.sh)
