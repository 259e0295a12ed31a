# The scenes and shapes on Mesa 25, which Debian 13 ships, and the scenes on boards' own drivers.

MESA_25 := $(BUILD)/mesa25
DRIVER_TESTS := $(addprefix tests/e2e/test_,scenes.py shapes.py doctor.py)
# What BRIEF=1 keeps: one frame of each scene on llvmpipe, and the tests in which Mesa 25 has differed from 22.
DRIVER_SAMPLE := (one_frame and llvmpipe) or no_clear or random_calls or doctor

$(MESA_25):
	@mkdir -p $(@D)
	tools/mesa25.sh $@

.PHONY: test-drivers test-board-drivers board-drivers
test-drivers:
	@tools/packages.sh install test
	@$(MAKE) --no-print-directory -s -j$(JOBS) test-programs $(MESA_25)
	LD_LIBRARY_PATH=$(abspath $(MESA_25))/lib EXPECTED_MESA=25 $(PYTEST) $(if $(BRIEF),-k '$(DRIVER_SAMPLE)') $(DRIVER_TESTS)
ifndef BRIEF
	@$(MAKE) --no-print-directory test-board-drivers
endif

# About ten minutes of processor time.
test-board-drivers:
	@tools/packages.sh install boards
	@$(MAKE) --no-print-directory -s -j$(JOBS) all board-drivers
	$(PYTEST) --timeout 1500 --dist loadgroup tests/boards/test_drivers.py

# Debian 13 for arm64, whose drm-shim fakes the kernel's side of each GPU, and the scenes as libraries for it.
BOARD_DRIVERS := $(BUILD)/boards/drivers
BOARD_SCENES = $(patsubst tests/scenes/%.c,$(BOARD_DRIVERS)/scenes/%.so,$(shell grep -L SCENE_LOADER tests/scenes/*.c))
BOARD_CC = $(call board_machine,arm64)-gcc $(LANGUAGE)

$(BOARD_DRIVERS)/root:
	tools/debian_root.sh trixie arm64 $@ mesa-drm-shim

$(BOARD_DRIVERS)/scenes/%.so: tests/scenes/%.c $(wildcard tests/scenes/*.h) tests/boards/scene_as_library.h
	@mkdir -p $(@D)
	$(BOARD_CC) -D_GNU_SOURCE -w -shared -fPIC -include tests/boards/scene_as_library.h -o $@ $<

$(BOARD_DRIVERS)/scene_runner: tests/boards/scene_runner.c | $(BOARD_DRIVERS)/root
	$(BOARD_CC) -Iinclude -rdynamic -o $@ $< -Wl,--no-as-needed,--allow-shlib-undefined -lm \
		$(addprefix $(BOARD_DRIVERS)/root/usr/lib/$(call board_machine,arm64)/,libEGL.so.1 libGLESv2.so.2)

board-drivers: board-shim-arm64 $(BOARD_DRIVERS)/scene_runner $(BOARD_SCENES)
