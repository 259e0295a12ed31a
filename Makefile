# make        builds build/glspy, the libraries that it preloads, and the demo scene
# make demo   installs what is missing, builds, and shows the main job
# make test   installs what is missing, builds, and runs the tests
# make lint   runs the formatters and linters; make format applies the formatting
# make bench  measures the shim's cost
# make docs   rewrites the generated page of the manual

BUILD ?= build
CFLAGS ?= -O2 -g
PYTHON ?= /usr/bin/python3
REGISTRY ?= /usr/lib/python3/dist-packages/glad/files/gl.xml
JOBS ?= $(shell nproc)

GENERATED := $(BUILD)/generated
LANGUAGE := -std=gnu11 -Wall -Wextra
PROJECT_FLAGS := $(LANGUAGE) -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -I. -I$(GENERATED)

sources = $(sort $(shell find $(1) -name '*.c'))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

COMMON_OBJECTS := $(call objects,$(call sources,khronos common/base common/format common/gl) gl_commands.c gl_enums.c)
SHIM_OBJECTS := $(call objects,$(call sources,interposer) gl_wrappers.c)
TOOL_OBJECTS := $(call objects,$(filter-out profiler/runtime/%,$(call sources,common/json common/symbols replay profiler analysis)))
CLI_OBJECTS := $(call objects,$(call sources,cli viewer))
GENERATED_FILES := $(addprefix $(GENERATED)/,gl_api.h gl_emitters.h gl_packers.h \
	gl_commands.c gl_enums.c gl_wrappers.c extensions.md)
TOOL_LIBRARIES := -lepoxy -lcjson -lzstd -ldeflate -lunistring -ldw -lelf -liberty -lcapstone -lresolv -lm -pthread

.PHONY: all shim demo test lint format bench docs clean test-programs packages
.DELETE_ON_ERROR:

all: $(BUILD)/glspy shim $(BUILD)/glspy-demo
shim: $(BUILD)/libglspy.so

packages:
	@tools/packages.sh check build

$(GENERATED_FILES) &: $(wildcard khronos/*.py) khronos/annotations.toml | packages
	$(PYTHON) -B khronos/generate.py $(REGISTRY) khronos/annotations.toml $(GENERATED)

COMPILE = $(CC) $(PROJECT_FLAGS) $(CPPFLAGS) $(CFLAGS) -fPIC -fvisibility=hidden -ffunction-sections -fdata-sections \
	-MMD -MP -c $< -o $@

$(BUILD)/objects/gl_%.o: $(GENERATED)/gl_%.c
	@mkdir -p $(@D)
	$(COMPILE)

$(BUILD)/objects/%.o: %.c | $(GENERATED_FILES)
	@mkdir -p $(@D)
	$(COMPILE)

# stb's row filter takes most of a PNG's time unless it is vectorised.
$(BUILD)/objects/replay/picture.o: override CFLAGS += -O3

$(BUILD)/libcommon.a: $(COMMON_OBJECTS)
	rm -f $@ && $(AR) rcs $@ $^

# The shim needs only libc at run time, keeps its own symbols to itself, and is never unloaded.
$(BUILD)/libglspy.so: $(SHIM_OBJECTS) $(BUILD)/libcommon.a
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ -l:libzstd.a -ldl -pthread \
		-Wl,--exclude-libs,ALL,-z,text,-z,defs,-z,nodelete,--version-script=interposer/exports.map,-Bsymbolic-functions,--gc-sections,--as-needed

$(BUILD)/glspy: $(CLI_OBJECTS) $(TOOL_OBJECTS) $(BUILD)/libcommon.a
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(TOOL_LIBRARIES) -ledit -lmicrohttpd

$(BUILD)/glspy-demo: $(wildcard examples/demo/*.[ch]) | packages
	@mkdir -p $(@D)
	$(CC) $(LANGUAGE) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.c,$^) -lEGL -lGLESv2 -lm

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
-include tests/tests.mk
-include $(patsubst %.o,%.d,$(COMMON_OBJECTS) $(SHIM_OBJECTS) $(TOOL_OBJECTS) $(CLI_OBJECTS))
