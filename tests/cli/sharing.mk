# Comparisons to share: diff's Markdown and its page.

TESTS += test-cli-markdown test-cli-diff_html
CI_TESTS += test-cli-markdown_rendered test-cli-comparison_page

NEEDS_test-cli-markdown_rendered := cmark-gfm
test-cli-markdown test-cli-markdown_rendered test-cli-diff_html: test-cli-%: $(BUILD)/tickslot $(BUILD)/tests/cli/subject
	@$(call suite,cli-$*,env BUILD=$(BUILD) sh tests/cli/$*.sh)

NEEDS_test-cli-comparison_page = $(NEEDS_test-cli-page)
test-cli-comparison_page: $(BUILD)/tickslot $(BUILD)/tests/cli/subject
	@$(call suite,cli-comparison_page,env BUILD=$(BUILD) VIEWER=$(VIEWER) sh tests/cli/comparison_page.sh)
