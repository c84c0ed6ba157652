# `make fuzz` runs each target of tests/fuzz/ for FUZZ_SECONDS under ASan and UBSan; FUZZ_TARGETS picks some.
# It needs clang and its libFuzzer (libclang-rt-dev). An input that fails is left in build/fuzz/found/. Give it as the
# argument of `FUZZ_TARGET=NAME build/fuzz/fuzzer` to see the fault, and keep it in tests/fuzz/cases/ once that is fixed.
FUZZ_SECONDS ?= 60
FUZZ_TARGETS ?= $$($(FUZZ)/fuzzer)
FUZZ         := $(BUILD)/fuzz
# Clang's check of pointers would stop at adding 0 to the NULL that an empty GArray holds.
FUZZ_CFLAGS  := -O1 -gline-tables-only -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize=pointer-overflow \
                -fno-sanitize-recover=all
FUZZ_SOURCES := tests/fuzz/targets.c tests/fuzz/readers.c

.PHONY: fuzz
fuzz:
	$(MAKE) BUILD=$(FUZZ) CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ)/fuzzer
	@tests/fuzz/run $(FUZZ) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

$(BUILD)/fuzzer: $(call objects,tests/fuzz/main.c $(FUZZ_SOURCES)) $(LIB_OBJECTS)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -Wl,--wrap=g_intern_string,--wrap=g_intern_static_string $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/run-tests: $(call objects,$(FUZZ_SOURCES))
