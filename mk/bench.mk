# `make bench` times every command on workloads that it generates. BENCH passes options: make bench BENCH=--help
.PHONY: bench
bench: $(BUILD)/jobledger $(BUILD)/jobgen
	python3 -B tests/bench/bench.py --build $(BUILD) $(BENCH)
