# Comparisons to share, as their readers see them: diff's Markdown rendered, and its page in a browser.

CI_TESTS += test-cli-markdown_rendered test-cli-comparison_page

NEEDS_test-cli-markdown_rendered := cmark-gfm
test-cli-markdown_rendered: $(BUILD)/tickslot $(BUILD)/tests/cli/subject
	@$(call suite,cli-markdown_rendered,env BUILD=$(BUILD) sh tests/cli/markdown_rendered.sh)

NEEDS_test-cli-comparison_page = $(NEEDS_test-cli-page)
test-cli-comparison_page: $(BUILD)/tickslot $(BUILD)/tests/cli/subject
	@$(call suite,cli-comparison_page,env BUILD=$(BUILD) VIEWER=$(VIEWER) sh tests/cli/comparison_page.sh)
