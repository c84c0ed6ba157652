# `make fuzz` runs each target of tests/fuzz/targets.c for FUZZ_SECONDS under ASan and UBSan; FUZZ_TARGETS picks some.
# It needs clang and its libFuzzer (libclang-rt-dev). An input that fails is left in build/fuzz/found/. Give it as the
# argument of `FUZZ_TARGET=NAME build/fuzz/fuzzer` to see the fault, and keep it in tests/fuzz/cases/ once that is fixed.
FUZZ_SECONDS ?= 300
FUZZ_TARGETS ?= $$($(FUZZ)/fuzzer)
FUZZ         := $(BUILD)/fuzz
FUZZ_CFLAGS  := -O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all
FUZZ_OPTIONS  = -max_total_time=$(FUZZ_SECONDS) -max_len=12000 -timeout=20 -print_final_stats=1

# Every target starts from all the samples, and libFuzzer keeps those that reach its code.
.PHONY: fuzz
fuzz: $(FUZZ)/seeds
	$(MAKE) BUILD=$(FUZZ) CC=clang CFLAGS='$(FUZZ_CFLAGS)' $(FUZZ)/fuzzer
	@status=0; for target in $(FUZZ_TARGETS); do \
	    mkdir -p $(FUZZ)/found $(FUZZ)/corpus/$$target; \
	    G_SLICE=always-malloc FUZZ_TARGET=$$target $(FUZZ)/fuzzer $(FUZZ_OPTIONS) \
	        -artifact_prefix=$(FUZZ)/found/$$target- $(FUZZ)/corpus/$$target $(FUZZ)/seeds tests/fuzz/cases \
	        2>$(FUZZ)/$$target.log && result=passed || { result=FAILED; status=1; }; \
	    echo "$$target $$result; see $(FUZZ)/$$target.log"; \
	done; exit $$status

# Short inputs are tried faster, so each sample also gives its first few lines.
$(FUZZ)/seeds:
	@mkdir -p $@
	@for file in $$(find data-samples report/templates -type f); do \
	    seed=$@/$$(echo $$file | tr / -); \
	    gzip -dcf $$file | head -c 12000 > $$seed; head -n 4 $$seed > $$seed.4; head -n 40 $$seed > $$seed.40; \
	done

$(BUILD)/fuzzer: $(call objects,tests/fuzz/main.c tests/fuzz/targets.c) $(LIB_OBJECTS)
	$(CC) $(CFLAGS) -fsanitize=fuzzer $(LDFLAGS) -o $@ $^ $(LIBS)

$(BUILD)/run-tests: $(call objects,tests/fuzz/targets.c)
