# `make demo` installs missing packages, builds, and takes a made-up month through to review, invoices and mails.
.PHONY: demo demo-files
demo: packages
	@echo Building...
	@$(MAKE) $(BRISKLY) demo-files

demo-files: $(BUILD)/jobledger $(BUILD)/jobgen
	@rm -rf $(BUILD)/demo
	@PATH="$(abspath $(BUILD)):$$PATH" data-samples/demo/run $(BUILD)/demo

$(BUILD)/jobgen: $(call objects,$(call sources,tools/jobgen))
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(shell pkg-config --libs glib-2.0) -lm

check: $(BUILD)/jobgen
