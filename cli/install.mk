# The man pages and the completion scripts, which muster writes from its table of commands.

SHARE = $(DESTDIR)$(PREFIX)/share
CLI_FILES := $(BUILD)/share

$(CLI_FILES)/muster.1: $(BUILD)/muster
	@rm -rf $(@D)
	@mkdir -p $(@D)
	@for shell in bash zsh fish; do $< completion $$shell >$(@D)/muster.$$shell || exit; done
	@$< __manual $(@D)

.PHONY: install-cli-files
install: install-cli-files
install-cli-files: $(CLI_FILES)/muster.1
	install -d "$(DESTDIR)$(PREFIX)/bin" "$(SHARE)/man/man1"
	ln -sf muster "$(DESTDIR)$(PREFIX)/bin/kubectl_complete-muster"
	install -m 644 $(CLI_FILES)/*.1 "$(SHARE)/man/man1"
	install -D -m 644 $(CLI_FILES)/muster.bash "$(SHARE)/bash-completion/completions/muster"
	install -D -m 644 $(CLI_FILES)/muster.zsh "$(SHARE)/zsh/site-functions/_muster"
	install -D -m 644 $(CLI_FILES)/muster.fish "$(SHARE)/fish/vendor_completions.d/muster.fish"
