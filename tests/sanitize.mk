# The tests on builds with sanitizers, each in a folder of its own. They share the plain build's test programs.

# Unoptimised, since compiling takes longer than CI's tests run.
ADDRESS_FLAGS := -O0 -g1 -fno-omit-frame-pointer -fsanitize=address,undefined -fno-sanitize-recover=all
THREAD_FLAGS := -O0 -g1 -fsanitize=thread
SANITIZED_PARTS = glspy libglspy.so tests/unit/base tests/unit/features tests/unit/format tests/unit/pixels tests/unit/profiler tests/unit/diagnose
# With BRIEF=1, only a sample of the tests runs; see tests/e2e/conftest.py.
SANITIZED_PYTEST = $(subst BUILD=$(abspath $(BUILD)),BUILD=$(abspath $(BUILD)/$(1)),$(PYTEST)) $(if $(BRIEF),--brief)

# $(call sanitized,FOLDER,FLAGS,RUNTIME). The profiler's libraries stand in for the very functions that a sanitizer
# does, so they stay plain.
define sanitized
	@tools/packages.sh install test
	@$(MAKE) --no-print-directory -s -j$(JOBS) test-programs
	@$(MAKE) --no-print-directory -s -j$(JOBS) BUILD=$(BUILD)/$(1) CFLAGS='$(2)' $(addprefix $(BUILD)/$(1)/,$(SANITIZED_PARTS))
	@ln -sfr $(RUNTIMES) $(BUILD)/glspy-demo $(BUILD)/glspy-minimal $(BUILD)/$(1)/
	@ln -sfr $(addprefix $(TESTS)/,scenes shapes probes faults workloads layers) $(BUILD)/$(1)/tests/
	@printf '#!/bin/sh\nLD_PRELOAD="%s$${LD_PRELOAD:+:$$LD_PRELOAD}" exec "$${0%%-preloading}" "$$@"\n' \
		$(shell $(CC) -print-file-name=$(3)) >$(BUILD)/$(1)/glspy-preloading
	@chmod +x $(BUILD)/$(1)/glspy-preloading
	@set -e; for unit in $(filter tests/%,$(SANITIZED_PARTS)); do $(BUILD)/$(1)/$$unit; done
endef

.PHONY: sanitize sanitize-address sanitize-thread
sanitize:
	@$(MAKE) --no-print-directory sanitize-address sanitize-thread

sanitize-address:
	$(call sanitized,address,$(ADDRESS_FLAGS),libasan.so)
	SANITIZER=$(shell $(CC) -print-file-name=libasan.so) $(call SANITIZED_PYTEST,address) tests/e2e

sanitize-thread:
	$(call sanitized,thread,$(THREAD_FLAGS),libtsan.so)
	SANITIZER=$(shell $(CC) -print-file-name=libtsan.so) $(call SANITIZED_PYTEST,thread) tests/e2e -m threaded
