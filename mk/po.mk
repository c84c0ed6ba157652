# Each report/po/LANGUAGE/ holds one .po file for each area. They are merged into one catalogue and compiled in.
LANGUAGES := $(notdir $(wildcard report/po/*))
EMBEDDED  += $(LANGUAGES:%=$(BUILD)/report/po/%.mo)

$(BUILD)/report/po/%.mo: $(wildcard report/po/*/*.po)
	@mkdir -p $(@D)
	msgcat --use-first -o $(@:.mo=.po) $(sort $(wildcard report/po/$*/*.po))
	msgfmt --no-hash -o $@ $(@:.mo=.po)
