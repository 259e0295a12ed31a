# The shim for each ARM, with a system for it to run in under qemu.

BOARDS := $(BUILD)/boards
BOARD_MACHINE_arm64 := aarch64-linux-gnu
BOARD_MACHINE_armhf := arm-linux-gnueabihf

$(BOARDS)/%/root:
	@mkdir -p $(@D) && rm -rf $@.part
	mmdebstrap --quiet --variant=extract --arch=$* --include=libc6,libegl1,libgles2,libegl-mesa0,libgl1-mesa-dri,libzstd-dev \
		bookworm - | (mkdir $@.part && tar -x --exclude=./dev -C $@.part)
	@mv $@.part $@

.PHONY: boards
.PRECIOUS: $(BOARDS)/%/root
board-shim-%: $(BOARDS)/%/root
	@$(MAKE) --no-print-directory -s shim CC=$(BOARD_MACHINE_$*)-gcc BUILD=$(BOARDS)/$* \
		LDFLAGS=-L$(BOARDS)/$*/root/usr/lib/$(BOARD_MACHINE_$*)

boards:
	@tools/packages.sh install boards
	@$(MAKE) --no-print-directory -s -j$(JOBS) all board-shim-arm64 board-shim-armhf
	$(PYTEST) tests/boards
