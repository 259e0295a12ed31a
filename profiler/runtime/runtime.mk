# The libraries that the profiler preloads. Like the shim, they need only libc.

RUNTIMES := $(patsubst %,$(BUILD)/libglspy-%.so,timer counts threads)
RUNTIME_OBJECTS := $(call objects,$(call sources,profiler/runtime))
runtime_objects = $(call objects,$(call sources,profiler/runtime/$(1)))
SPAWN_OBJECT := $(call objects,profiler/runtime/spawn.c)

$(BUILD)/libglspy-timer.so: $(call runtime_objects,timer) $(SPAWN_OBJECT)
$(BUILD)/libglspy-counts.so: $(call runtime_objects,counts)
$(BUILD)/libglspy-threads.so: $(call runtime_objects,threads) $(SPAWN_OBJECT)

ifneq ($(findstring x86_64,$(MACHINE)),)
$(BUILD)/libglspy-threads.so: private VERSIONS := -Wl,--version-script=profiler/runtime/threads/exports.map
# See counts/table.c.
$(call runtime_objects,counts): private override CFLAGS += -mno-avx
endif

# -z now binds all symbols at load time, since a lazy lookup could run inside a signal handler or mcount.
$(RUNTIMES): $(call objects,profiler/runtime/next.c profiler/runtime/refusals.c) $(BUILD)/libcommon.a
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $(filter %.o,$^) $(BUILD)/libcommon.a -ldl -lrt -pthread $(VERSIONS) $(GUARD_FLAGS) \
		-Wl,--exclude-libs,ALL,-z,text,-z,defs,-z,nodelete,-z,now,-Bsymbolic-functions,--gc-sections,--as-needed

-include $(RUNTIME_OBJECTS:.o=.d)
