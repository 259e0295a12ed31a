# make            builds build/glspy, the libraries that it preloads, and the demo scene
# make shim       builds only libglspy.so; CC may be a cross-compiler
# make demo       installs what is missing, builds, and shows the main job
# make install    takes PREFIX, LIBDIR and DESTDIR, as does make uninstall; make deb builds a package
# make test       installs what is missing, builds, and runs the tests
# make test-drivers  runs the scenes and shapes on Mesa 25, which it downloads
# make sanitize   runs the tests under AddressSanitizer and UBSan, then the threaded parts under ThreadSanitizer
# make boards     cross-builds the shim, and captures under qemu
# make fuzz       runs libFuzzer on the parsers
# make lint       runs the formatters and linters; make format applies the formatting
# make bench      measures every cost against its target and the peers
# make docs       rewrites the generated page of the manual

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
REGISTRY ?= /usr/lib/python3/dist-packages/glad/files/gl.xml
JOBS ?= $(shell nproc)

GENERATED := $(BUILD)/generated
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
LANGUAGE := -std=gnu11 -Wall -Wextra
PROJECT_FLAGS := $(LANGUAGE) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -I$(GENERATED)

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

COMMON_OBJECTS := $(call objects,$(call sources,khronos $(addprefix common/,base guest stats format protocol options gl)) gl_commands.c gl_enums.c)
SHIM_OBJECTS := $(call objects,$(call sources,interposer) gl_wrappers.c)
TOOL_OBJECTS := $(call objects,$(filter-out profiler/runtime/%,$(call sources,common/json common/symbols replay profiler analysis)))
CLI_OBJECTS := $(call objects,$(call sources,cli viewer))
GENERATED_FILES := $(addprefix $(GENERATED)/,gl_api.h gl_other_enums.h gl_emitters.h gl_packers.h \
	gl_commands.c gl_enums.c gl_wrappers.c extensions.md)
# glslang is C++. Its runtime is linked in, since loading libstdc++.so would slow the start of every command.
TOOL_LIBRARIES = $(shell pkg-config --libs glslang) -l:libstdc++.a -static-libgcc -Wl,--gc-sections,--exclude-libs,ALL \
	-ldl -lcjson -lzstd -ldeflate -lunistring -ldw -lelf -liberty -lcapstone -lresolv -lm -pthread

.PHONY: all shim demo test lint format bench docs clean test-programs packages shim-packages
.DELETE_ON_ERROR:

all: packages $(BUILD)/glspy shim $(BUILD)/glspy-demo $(BUILD)/glspy-minimal
shim: $(BUILD)/libglspy.so

shim-packages:
	@tools/packages.sh check shim
packages:
	@tools/packages.sh check build
$(TOOL_OBJECTS) $(CLI_OBJECTS): | packages

# Changes its name with the processor, so that no object of another one is linked.
TARGET_STAMP := $(BUILD)/for-$(MACHINE)
$(TARGET_STAMP):
	@mkdir -p $(@D) && rm -f $(BUILD)/for-* && touch $@

$(GENERATED_FILES) &: $(wildcard khronos/*.py) khronos/annotations.toml | shim-packages
	$(PYTHON) -B khronos/generate.py $(REGISTRY) khronos/annotations.toml $(GENERATED)

COMPILE = $(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -fPIC -funwind-tables -fvisibility=hidden -ffunction-sections -fdata-sections \
	-MMD -MP -c $< -o $@

$(BUILD)/objects/gl_%.o: $(GENERATED)/gl_%.c $(TARGET_STAMP)
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/objects/%.o: %.c $(TARGET_STAMP) | $(GENERATED_FILES)
	@mkdir -p $(@D)
	$(COMPILE)

# stb's row filter takes most of a PNG's time unless it is vectorised.
$(BUILD)/objects/replay/image/picture.o: override CFLAGS += -O3

$(BUILD)/libcommon.a: $(COMMON_OBJECTS)
	rm -f $@ && $(shell $(CC) -print-prog-name=ar) rcs $@ $^

# Sends a preloaded library's calls of libc through the guards that know the program's sandbox.
GUARDS := $(call objects,common/guest/guarded_calls.c)
GUARD_FLAGS = $$($(shell $(CC) -print-prog-name=nm) $(GUARDS) | sed -n 's/.* T __wrap_/-Wl,--wrap=/p')

# The shim needs only libc at run time, keeps its own symbols to itself, and is never unloaded.
$(BUILD)/libglspy.so: $(SHIM_OBJECTS) $(BUILD)/libcommon.a
	@$(CC) $(LDFLAGS) -shared -nostdlib -o $@ -l:libzstd.a || { echo "libzstd.a for $(MACHINE) is missing. Install \
	libzstd-dev for that architecture, or give LDFLAGS=-LFOLDER; see docs/boards.md" >&2; false; }
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ -l:libzstd.a -static-libgcc -ldl -pthread $(GUARD_FLAGS) \
		-Wl,--exclude-libs,ALL,-z,text,-z,defs,-z,nodelete,--version-script=interposer/exports.map,-Bsymbolic-functions,--gc-sections,--as-needed

$(BUILD)/glspy: $(CLI_OBJECTS) $(TOOL_OBJECTS) $(BUILD)/libcommon.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBRARIES) -ledit -lmicrohttpd

$(BUILD)/glspy-demo: $(wildcard examples/demo/*.[ch]) | packages
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) -lEGL -lGLESv2 -lm

$(BUILD)/glspy-minimal: examples/minimal.c | packages
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(CFLAGS) $(LDFLAGS) -o $@ $< -lEGL -lGLESv2

demo:
	@tools/packages.sh install demo
	@$(MAKE) --no-print-directory -s -j$(JOBS) all
	$(BUILD)/glspy demo -o $(BUILD)/demo

docs: $(GENERATED)/extensions.md
	cp $< docs/extensions.md

clean:
	rm -rf $(BUILD)

include profiler/runtime/runtime.mk
all: $(RUNTIMES)
include viewer/viewer.mk
include packaging/install.mk
-include tests/tests.mk
-include $(patsubst %.o,%.d,$(COMMON_OBJECTS) $(SHIM_OBJECTS) $(TOOL_OBJECTS) $(CLI_OBJECTS))
