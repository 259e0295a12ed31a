# libFuzzer on each parser, for FUZZ_SECONDS. The corpus grows in the build folder; what fails is saved beside it.

FUZZERS ?= capture profile control gmon
FUZZ_SECONDS ?= 600
FUZZ := $(BUILD)/fuzz

$(BUILD)/fuzz-%: tests/fuzz/%.c tests/fuzz/fuzz.c $(TOOL_OBJECTS) $(BUILD)/libcommon.a
	$(CC) $(PROJECT_FLAGS) $(CFLAGS) -fsanitize=fuzzer -o $@ $^ $(TOOL_LIBRARIES)

.PHONY: fuzz
run-fuzzer-%:
	cd $(FUZZ) && ./fuzz-$* -max_total_time=$(FUZZ_SECONDS) -timeout=20 -max_len=65536 -artifact_prefix=$*- corpus/$* \
		2>$*.log && echo "$*: $$(tail -n 1 $*.log)" || { grep -v '^#' $*.log | tail -n 60; false; }

fuzz:
	@tools/packages.sh install fuzz
	@$(MAKE) --no-print-directory -s -j$(JOBS) test-programs
	@$(MAKE) --no-print-directory -s -j$(JOBS) BUILD=$(FUZZ) CC=clang $(FUZZERS:%=$(FUZZ)/fuzz-%) \
		CFLAGS='$(ADDRESS_FLAGS) -O1 -fsanitize=fuzzer-no-link -fno-sanitize=pointer-overflow,float-cast-overflow'
	@BUILD=$(abspath $(BUILD)) PYTHONPATH=tests/e2e $(PYTHON) -B tests/fuzz/seeds.py $(abspath $(FUZZ))
	@$(MAKE) --no-print-directory -s -k -j$(JOBS) $(FUZZERS:%=run-fuzzer-%)
