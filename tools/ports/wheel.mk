# Builds the wheel for one SYSTEM, with zig, into $(BUILD)/wheels. ICU and the libraries of
# compression are conda-forge's builds for that system. EMBEDDED names the objects of the native
# build that hold packs and tables; their sources are beside them.

TARGET_linux-64 := x86_64-linux-gnu.2.28
TARGET_linux-aarch64 := aarch64-linux-gnu.2.28
TARGET_win-64 := x86_64-windows-gnu
TARGET_osx-arm64 := aarch64-macos.11.0
TARGET := $(or $(TARGET_$(SYSTEM)),$(error there is no wheel for "$(SYSTEM)"))
include tools/ports/core.mk

# The packages are for a system that this machine is not, so conda is told what that one has.
CONDA = CONDA_SUBDIR=$(SYSTEM) CONDA_OVERRIDE_GLIBC=2.28 CONDA_OVERRIDE_OSX=11.0 \
    CONDA_OVERRIDE_WIN=10 tools/conda-env.sh
ENV := $(TOOLS)/$(SYSTEM)
PACKAGES := python=3.10 icu=78 zstd zlib liblzma-devel bzip2
# What the wheel's package holds beside its Python files.
TREE := $(OUT)/sayso
PORT_PYTHON = ZIG='$(ZIG)' python3 -B

objects_in = $(patsubst %.c,$(OUT)/%.o,$(wildcard $(1:%=src/%/*.c)))
TOOLKIT_OBJECTS := $(call objects_in,toolkit/* toolkit/*/*)
COMMAND_OBJECTS := $(call objects_in,cli)
PYTHON_OBJECTS := $(call objects_in,python)
DATA_OBJECTS := $(addprefix $(OUT)/embedded/,$(notdir $(EMBEDDED)))
PAGE_OBJECTS := $(patsubst %.c,$(OUT)/%.o,$(shell grep -rl '^EMBED' src/toolkit))

ifneq ($(IS_WINDOWS),)
PREFIX := $(ENV)/Library
SYSTEM_CFLAGS := -Isrc/systems/windows -include posix.h
PYTHON_INCLUDE := $(ENV)/include
SYSTEM_OBJECTS := $(filter-out %/start.o,$(call objects_in,systems/windows))
COMMAND_OBJECTS += $(OUT)/src/systems/windows/start.o
LIBRARY := $(TREE)/sayso.dll
COMMAND := $(TREE)/sayso.exe
EXTENSION := $(TREE)/_native.pyd
USE_LIBRARY := $(OUT)/sayso.lib
LIBRARY_FLAGS := -Wl,--out-implib,$(OUT)/everything.lib -ladvapi32
COMMAND_FLAGS := -municode -ladvapi32
EXTENSION_FLAGS := $(ENV)/libs/python3.lib -Wl,--out-implib,$(OUT)/native.lib
$(OUT)/src/cli/main.o: TARGET_CFLAGS += -Dmain=command_main
else
PREFIX := $(ENV)
PYTHON_INCLUDE := $(ENV)/include/python3.10
COMMAND := $(TREE)/_prefix/bin/sayso
EXTENSION := $(TREE)/_native.abi3.so
ifeq ($(SYSTEM),osx-arm64)
SYSTEM_CFLAGS := -include src/systems/macos.h
LIBRARY := $(TREE)/_prefix/lib/libsayso-wheel.dylib
HERE := @loader_path
LIBRARY_FLAGS := -Wl,-install_name,@rpath/$(notdir $(LIBRARY)) -Wl,-dead_strip
EXTENSION_FLAGS := -undefined dynamic_lookup
else
LIBRARY := $(TREE)/_prefix/lib/libsayso-wheel.so
HERE := $$ORIGIN
LIBRARY_FLAGS := -Wl,-soname,$(notdir $(LIBRARY)) -Wl,--gc-sections -Wl,-z,defs
endif
USE_LIBRARY := $(LIBRARY)
LIBRARY_FLAGS += '-Wl,-rpath,$(HERE)'
COMMAND_FLAGS := '-Wl,-rpath,$(HERE)/../lib'
EXTENSION_FLAGS += '-Wl,-rpath,$(HERE)/_prefix/lib'
endif

POSIX_OBJECTS := $(TOOLKIT_OBJECTS) $(COMMAND_OBJECTS) $(SYSTEM_OBJECTS)
WHOLE_LIBRARY := $(filter-out $(call objects_in,core/alone),$(CORE_OBJECTS)) $(LIBRARY_OBJECTS) \
    $(TOOLKIT_OBJECTS) $(DATA_OBJECTS) $(SYSTEM_OBJECTS)
LINK = $(TARGET_CC) -O2 -s

.PHONY: wheel test-tools

wheel: $(LIBRARY) $(COMMAND) $(EXTENSION)
	$(PORT_PYTHON) tools/wheel/sayso_ports.py $(SYSTEM) $(TREE) $(ENV) $(SOURCES) $(BUILD)/wheels

# conda puts pip in lib, which Wine would then take for Python's Lib.
$(ENV):
	$(CONDA) $@ $(PACKAGES)
	$(if $(IS_WINDOWS),mv $@/lib/python*/site-packages/* $@/Lib/site-packages && rm -r $@/lib)

$(OUT)/include/xxhash.h:
	@mkdir -p $(@D)
	cp "$$(pkg-config --variable=includedir libxxhash)/xxhash.h" $@

$(POSIX_OBJECTS) $(PYTHON_OBJECTS): | $(ENV) $(OUT)/include/xxhash.h
$(POSIX_OBJECTS): private TARGET_CFLAGS += -D_GNU_SOURCE -DSAYSO_WITHOUT_COMPILER $(SYSTEM_CFLAGS) \
    -isystem $(PREFIX)/include
$(PYTHON_OBJECTS): private TARGET_CFLAGS += -isystem $(PYTHON_INCLUDE)

# zig's own cache does not see the files that an object embeds, but it sees a changed flag.
$(PAGE_OBJECTS): $(shell find src/toolkit -name 'page.*')
$(PAGE_OBJECTS) $(DATA_OBJECTS): private TARGET_CFLAGS += -DCONTENTS=$$(cat $^ | cksum | tr ' ' _)

$(DATA_OBJECTS): $(OUT)/embedded/%.o: $(BUILD)/obj/%.o $(HEADERS)
	@mkdir -p $(@D)
	$(TARGET_CC) $(TARGET_CFLAGS) -Isrc -c $(<:.o=.c) -o $@

# It lists what to link with.
$(OUT)/carried: tools/wheel/sayso_carried.py tools/wheel/sayso_icu_data.py | $(ENV) $(HEADERS)
	rm -rf $(TREE)
	$(PORT_PYTHON) $< $(SYSTEM) $(TARGET) $(PREFIX) $(dir $(LIBRARY)) $(OUT) >$@

$(LIBRARY): $(WHOLE_LIBRARY) $(OUT)/carried
	$(LINK) -shared $(WHOLE_LIBRARY) $$(cat $(OUT)/carried) $(LIBRARY_FLAGS) -o $@

# The linker's own list of a DLL's calls would have the C runtime's too.
$(OUT)/sayso.lib: src/sayso.h $(LIBRARY)
	{ echo 'LIBRARY sayso.dll EXPORTS'; sed -n 's/^SAYSO_API [^(]*\(sayso_[a-z_]*\)(.*/\1/p' $<; } \
	    >$(@:.lib=.def)
	"$$(llvm-config --bindir)/llvm-dlltool" -m i386:x86-64 -d $(@:.lib=.def) -l $@

$(COMMAND): $(COMMAND_OBJECTS) $(SYSTEM_OBJECTS) $(OUT)/utf8proc/utf8proc.o $(USE_LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $(filter %.o,$^) $(USE_LIBRARY) $(COMMAND_FLAGS) -o $@

$(EXTENSION): $(PYTHON_OBJECTS) $(USE_LIBRARY)
	$(LINK) -shared $(PYTHON_OBJECTS) $(USE_LIBRARY) $(EXTENSION_FLAGS) -o $@

# ---- What the tests need ----

test-tools: $(TOOLS)/auditwheel $(if $(findstring linux,$(SYSTEM)),$(ENV)-glibc) \
    $(if $(filter linux-aarch64,$(SYSTEM)),$(OUT)/test_scan)

$(TOOLS)/auditwheel:
	python3 -m venv $@ && $@/bin/pip install -q 'auditwheel==6.*' || { rm -rf $@; exit 1; }

$(ENV)-glibc:
	$(CONDA) $@ sysroot_$(SYSTEM)=2.28

$(SOURCES)/cmocka:
	tools/ports/sources.sh $(@D) $(@F)

$(OUT)/test_scan: tests/test_scan.c tests/support/unit.c tests/support/runner.c $(LIBRARY) \
    | $(SOURCES)/cmocka
	$(LINK) $(TARGET_CFLAGS) -w -D_GNU_SOURCE -DHAVE_SIGNAL_H -DHAVE_INTTYPES_H -Isrc -I. -Itests \
	    -I$(SOURCES)/cmocka/include $(filter %.c,$^) $(SOURCES)/cmocka/src/cmocka.c \
	    $(WHOLE_LIBRARY) $$(cat $(OUT)/carried) -Wl,-rpath,$(abspath $(dir $(LIBRARY))) -o $@

-include $(POSIX_OBJECTS:.o=.d) $(PYTHON_OBJECTS:.o=.d)
