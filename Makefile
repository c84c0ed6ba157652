# `make` builds build/jobledger and installs nothing. The other targets are in mk/.
VERSION  := 0.1.0
BUILD    ?= build
CFLAGS   ?= -O3 -g -flto=auto
PACKAGES := glib-2.0 gio-2.0 sqlite3 zlib libisal libarchive jansson gmime-3.0 harfbuzz-subset
WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wno-format-nonliteral -Wstrict-prototypes \
            -Wmissing-prototypes -Wwrite-strings -Wundef -Wvla -Wno-missing-field-initializers

# Expanded on first use, so that a target which installs the packages can run before pkg-config finds them.
PACKAGE_FLAGS = $(eval PACKAGE_FLAGS := $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(PACKAGES))))$(PACKAGE_FLAGS)
PROJECT_FLAGS = -std=c11 -D_GNU_SOURCE -DJOBLEDGER_VERSION='"$(VERSION)"' -I. -I$(BUILD) $(PACKAGE_FLAGS)
LIBS          = -Wl,--as-needed $(shell pkg-config --libs $(PACKAGES)) -lcsv -lhpdf -lm

sources     = $(sort $(shell find $(1) -name '*.c'))
objects     = $(patsubst %.c,$(BUILD)/obj/%.o,$(1))
LIB_SOURCES := $(call sources,core ingest sql analyze report)
CLI_SOURCES := $(call sources,cli)
LIB_OBJECTS := $(call objects,$(LIB_SOURCES)) $(BUILD)/obj/embedded_files.o

# Files compiled into the program; core/base/embedded.h finds them by path, less any leading $(BUILD)/.
EMBEDDED := $(sort $(wildcard sql/migrations/*.sql) $(shell find report -type f -path '*/templates/*'))

# $(call write_list,FORMAT,WORDS) gives each word a line of the target, and leaves it alone if it would not change.
write_list = @mkdir -p $(BUILD)/obj; printf '$(1)\n' $(2) | cmp -s - $@ || printf '$(1)\n' $(2) > $@

.PHONY: all clean FORCE
all: $(BUILD)/jobledger

include $(sort $(wildcard mk/*.mk))

$(BUILD)/jobledger: $(call objects,$(CLI_SOURCES) $(EXTRA_SOURCES)) $(LIB_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(BUILD)/obj/embedded_files.o: tools/embed $(EMBEDDED) $(BUILD)/embedded.list
	tools/embed $(BUILD) $(EMBEDDED) | $(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -fno-lto -x c -c -o $@ -

$(BUILD)/embedded.list: FORCE
	$(call write_list,%s,$(EMBEDDED))

$(BUILD)/obj/core/settings/keys.o: $(BUILD)/settings.def
$(BUILD)/settings.def: FORCE
	$(call write_list,\043include "%s",$(sort $(wildcard core/settings/*.def)))

$(BUILD)/obj/cli/command.o: $(BUILD)/commands.def
$(BUILD)/commands.def: FORCE
	$(call write_list,COMMAND(%s),$(basename $(notdir $(sort $(wildcard cli/commands/*.c)))))

$(BUILD)/obj/cli/reviews.o: $(BUILD)/sections.def
$(BUILD)/sections.def: FORCE
	$(call write_list,SECTION(%s),$(basename $(notdir $(sort $(wildcard cli/sections/*.c)))))

# Each named query becomes a constant, so that a name that is misspelt or given twice stops the build.
$(filter $(BUILD)/obj/sql/%,$(LIB_OBJECTS)): | $(BUILD)/queries.def
$(BUILD)/queries.def: tools/list-queries $(wildcard sql/*/*.sql) $(BUILD)/embedded.list
	tools/list-queries $(sort $(filter-out sql/migrations/%,$(wildcard sql/*/*.sql))) > $@.new && mv $@.new $@

# A column that is asked for by a name or type that no table has stops the build.
$(BUILD)/jobledger: | $(BUILD)/columns.ok
$(BUILD)/columns.ok: tools/check-columns $(LIB_SOURCES) $(CLI_SOURCES)
	@mkdir -p $(@D); tools/check-columns $(filter %.c,$^) && touch $@

clean:
	rm -rf $(BUILD)

-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
