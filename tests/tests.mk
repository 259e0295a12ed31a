# The test programs, and the goals that check the project.

TESTS := $(BUILD)/tests
test_programs = $(patsubst tests/%.c,$(TESTS)/%,$(wildcard tests/$(1)/*.c))
GL_PROGRAMS := $(foreach folder,scenes shapes probes faults workloads,$(call test_programs,$(folder)))
LAYERS := $(addsuffix .so,$(call test_programs,layers))
UNIT_TESTS := $(call test_programs,unit)
C_FILES = $(shell find analysis cli common examples include interposer khronos profiler replay tests viewer -name '*.[ch]' -o -name '*.cc')
PYTHON_SOURCES = $(wildcard khronos/*.py tools/*.py tests/bench/*.py)
WEB_FILES = viewer/web tests/browser tests/bench/*.js eslint.config.js

BENCH ?= overhead peers growth questions profiler viewer verdicts

test-programs: all $(GL_PROGRAMS) $(LAYERS) $(UNIT_TESTS)

# Each links only what it calls, so one that loads GL by dlopen stays unlinked.
$(GL_PROGRAMS): $(TESTS)/%: tests/%.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) -O1 -g -Iinclude -MMD -MP -o $@ $< \
		-Wl,--as-needed -lEGL -lGLESv2 -lX11 -lwayland-client -lwayland-egl -lm -ldl -pthread

# Unoptimised, since only then does a dlsym hook that is no tail jump break them.
$(LAYERS): $(TESTS)/%.so: tests/%.c
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) -O0 -g -shared -fPIC -MMD -MP -o $@ $< -ldl -pthread

$(UNIT_TESTS) $(TESTS)/bench/seeking: $(TESTS)/%: tests/%.c $(TOOL_OBJECTS) $(BUILD)/libcommon.a
	@mkdir -p $(@D)
	$(CC) $(PROJECT_FLAGS) $(CFLAGS) $(LDFLAGS) -MMD -MP -o $@ $(filter-out %.h,$^) $(TOOL_LIBRARIES) -lcmocka

PYTEST = BUILD=$(abspath $(BUILD)) BUILD_AS_GIVEN=$(BUILD) $(PYTHON) -B -m pytest -q -p no:cacheprovider --timeout 300 -n $(JOBS)

test:
	@tools/packages.sh install test
	@$(MAKE) --no-print-directory -s -j$(JOBS) test-programs
	@set -e; for unit in $(UNIT_TESTS); do $$unit; done
	$(PYTEST) $(if $(BRIEF),--brief) tests/e2e

bench:
	@tools/packages.sh install bench
	@$(MAKE) --no-print-directory -s -j$(JOBS) all $(call test_programs,workloads) $(TESTS)/bench/seeking
	@set -e; for bench in $(BENCH); do \
		if [ -f tests/bench/$$bench.js ]; then BUILD=$(abspath $(BUILD)) node tests/bench/$$bench.js; \
		else $(PYTHON) -B tests/bench/$$bench.py $(abspath $(BUILD)); fi; done

# A stamp for each file, so that only what has changed is looked at again.
TIDY_STAMPS = $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))
# The analyser's default budget of paths for a function would take half of CI's time.
TIDY_FLAGS = $(PROJECT_FLAGS) -Xclang -analyzer-config -Xclang max-nodes=10000
# Following the test programs' shared helpers into every caller would double CI's time.
$(BUILD)/tidy/tests/%.ok $(BUILD)/tidy/examples/%.ok: TIDY_FLAGS = $(LANGUAGE) -Iinclude -Xclang -analyzer-config -Xclang mode=shallow
$(BUILD)/tidy/tests/unit/%.ok $(BUILD)/tidy/tests/fuzz/%.ok $(BUILD)/tidy/tests/bench/seeking.ok: TIDY_FLAGS = $(PROJECT_FLAGS) -Xclang -analyzer-config -Xclang mode=shallow
$(BUILD)/tidy/%.ok: %.c .clang-tidy $(filter %.h,$(C_FILES)) | $(GENERATED_FILES)
	@mkdir -p $(@D)
	@clang-tidy --quiet $< -- $(TIDY_FLAGS) >$@.log 2>&1 || { cat $@.log; false; }
	@touch $@

.PHONY: tidy lint-web
tidy: $(TIDY_STAMPS)

lint-web: $(NODE_PACKAGES)
	$(NODE_TOOLS)/prettier --log-level warn --check $(WEB_FILES)
	$(NODE_TOOLS)/tsc -p viewer/web
	$(NODE_TOOLS)/eslint $(WEB_FILES)

lint:
	@tools/packages.sh install lint
	@clang-format --dry-run --Werror $(C_FILES)
	$(PYTHON) -B -m flake8 --max-line-length 120 khronos tools tests
	$(PYTHON) -B tools/check_layers.py
	shellcheck .ci/run tools/*.sh packaging/*.sh packaging/*.bash
	$(PYTHON) -B -m mypy --strict --cache-dir $(BUILD)/mypy $(PYTHON_SOURCES)
	@$(MAKE) --no-print-directory -s -k -j$(JOBS) lint-web tidy

format: $(NODE_PACKAGES)
	@clang-format -i $(C_FILES)
	@$(NODE_TOOLS)/prettier --log-level warn --write $(WEB_FILES)

include tests/sanitize.mk tests/drivers.mk tests/boards/boards.mk tests/fuzz/fuzz.mk
-include $(wildcard $(TESTS)/*/*.d)
