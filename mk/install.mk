# `make install` and `make uninstall` honour PREFIX and DESTDIR. `make deb` writes $(BUILD)/jobledger_VERSION_ARCH.deb.
PREFIX ?= /usr/local
root    = $(DESTDIR)$(PREFIX)

.PHONY: install uninstall deb
install: $(BUILD)/jobledger $(BUILD)/jobledger.1 $(BUILD)/jobledger.bash
	install -D -m 755 $(BUILD)/jobledger '$(root)/bin/jobledger'
	install -D -m 644 $(BUILD)/jobledger.1 '$(root)/share/man/man1/jobledger.1'
	install -D -m 644 $(BUILD)/jobledger.bash '$(root)/share/bash-completion/completions/jobledger'
	for file in $(patsubst report/%,%,$(filter report/templates/%,$(EMBEDDED))); do \
	    install -D -m 644 report/$$file '$(root)/share/jobledger/'$$file || exit; done
	install -D -m 644 -t '$(root)/share/jobledger/examples' packaging/examples/*
	for file in $(wildcard *.md docs/*.*); do \
	    install -D -m 644 $$file '$(root)/share/doc/jobledger/'$$file || exit; done

uninstall:
	rm -f '$(root)/bin/jobledger' '$(root)/share/man/man1/jobledger.1' \
	    '$(root)/share/bash-completion/completions/jobledger'
	rm -rf '$(root)/share/jobledger' '$(root)/share/doc/jobledger'

$(BUILD)/jobledger.1: $(BUILD)/jobledger
	$< help --man > $@.new && mv $@.new $@

$(BUILD)/jobledger.bash: $(BUILD)/jobledger
	$< help --completion > $@.new && mv $@.new $@

deb:
	@tools/install-packages $(BUILD_PACKAGES) $(DEB_PACKAGES)
	rm -rf $(BUILD)/deb
	umask 022 && $(MAKE) $(BRISKLY) install PREFIX=/usr DESTDIR=$(BUILD)/deb/debian/jobledger
	packaging/build-deb $(BUILD)/deb $(VERSION) $(RUN_PACKAGES)
