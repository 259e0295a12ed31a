# The scenes and shapes on Mesa 25, which Debian 13 ships.

MESA_25 := $(BUILD)/mesa25
DRIVER_TESTS := $(addprefix tests/e2e/test_,scenes.py shapes.py doctor.py)
# What BRIEF=1 keeps: one frame of each scene on llvmpipe, and the tests in which Mesa 25 has differed from 22.
DRIVER_SAMPLE := (one_frame and llvmpipe) or no_clear or random_calls or doctor

$(MESA_25):
	@mkdir -p $(@D)
	tools/mesa25.sh $@

.PHONY: test-drivers
test-drivers:
	@tools/packages.sh install test
	@$(MAKE) --no-print-directory -s -j$(JOBS) test-programs $(MESA_25)
	LD_LIBRARY_PATH=$(abspath $(MESA_25))/lib EXPECTED_MESA=25 $(PYTEST) $(if $(BRIEF),-k '$(DRIVER_SAMPLE)') $(DRIVER_TESTS)
