# The shim for each ARM, with a system for it to run in under qemu.

BOARDS := $(BUILD)/boards
# boards.txt has a line for each: Debian's name for the architecture, the compiler's prefix, and the emulator.
BOARD_NAMES = $(shell cut -d ' ' -f 1 tests/boards/boards.txt)
board_machine = $(shell awk '$$1 == "$(1)" {print $$2}' tests/boards/boards.txt)

$(BOARDS)/%/root:
	tools/debian_root.sh bookworm $* $@ libzstd-dev

.PHONY: boards
.PRECIOUS: $(BOARDS)/%/root
board-shim-%: $(BOARDS)/%/root
	@$(MAKE) --no-print-directory -s shim CC=$(call board_machine,$*)-gcc BUILD=$(BOARDS)/$* \
		LDFLAGS=-L$(BOARDS)/$*/root/usr/lib/$(call board_machine,$*)

boards:
	@tools/packages.sh install boards
	@$(MAKE) --no-print-directory -s -j$(JOBS) all $(addprefix board-shim-,$(BOARD_NAMES))
	$(PYTEST) tests/boards/test_boards.py
