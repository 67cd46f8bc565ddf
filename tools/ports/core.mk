# Builds the core and the three libraries under it for another system, with zig, into
# $(BUILD)/ports/$(TARGET)/libsayso-core.a. TARGET is zig's name, such as aarch64-macos.

BUILD ?= build
TOOLS ?= $(BUILD)/tools
SOURCES := $(TOOLS)/sources
OUT := $(BUILD)/ports/$(TARGET)
ZIG ?= $(TOOLS)/zig/bin/zig
export ZIG_GLOBAL_CACHE_DIR ?= $(abspath $(TOOLS))/zig-cache
export ZIG_LOCAL_CACHE_DIR ?= $(ZIG_GLOBAL_CACHE_DIR)

IS_WASM := $(filter wasm%,$(TARGET))
IS_WINDOWS := $(findstring windows,$(TARGET))
TARGET_CC = $(ZIG) cc -target $(TARGET) $(if $(IS_WASM),-msimd128 -mbulk-memory,-fPIC)
TARGET_CFLAGS = -O2 -g0 -ffunction-sections -fdata-sections -fvisibility=hidden -ffp-contract=off \
    -DPCRE2_STATIC -DUTF8PROC_STATIC -DXML_STATIC \
    -I$(OUT)/include -I$(SOURCES)/utf8proc -I$(SOURCES)/expat/expat/lib

PCRE2 := $(addprefix pcre2/src/pcre2_,auto_possess compile config context error extuni \
    find_bracket jit_compile match match_data newline ord2utf pattern_info script_run \
    string_utils study substitute substring tables ucd valid_utf xclass)
EXPAT := $(addprefix expat/expat/lib/,xmlparse xmlrole xmltok)
LIBRARY_OBJECTS := $(patsubst %,$(OUT)/%.o,$(PCRE2) $(EXPAT) utf8proc/utf8proc) \
    $(OUT)/pcre2/chartables.o
CORE_OBJECTS := $(patsubst %.c,$(OUT)/%.o,$(wildcard src/core/*/*.c src/core/*/*/*.c))
HEADERS := $(OUT)/include/pcre2.h $(OUT)/include/config.h $(OUT)/include/expat_config.h

.DELETE_ON_ERROR:

$(OUT)/libsayso-core.a: $(CORE_OBJECTS) $(LIBRARY_OBJECTS)
	@rm -f $@
	$(ZIG) ar qcs $@ $^

$(TOOLS)/zig/bin/zig:
	tools/conda-env.sh $(TOOLS)/zig zig=0.15.2

$(addprefix $(SOURCES)/,pcre2 utf8proc expat):
	tools/ports/sources.sh $(@D) $(@F)

$(HEADERS): | $(addprefix $(SOURCES)/,pcre2 utf8proc expat) $(filter $(TOOLS)/%,$(ZIG))

$(OUT)/include/pcre2.h $(OUT)/include/config.h:
	@mkdir -p $(@D)
	cp $(SOURCES)/pcre2/src/$(@F).generic $@

$(OUT)/include/expat_config.h:
	@mkdir -p $(@D)
	printf '#define %s\n' 'BYTEORDER 1234' XML_NS 'XML_DTD 1' 'XML_GE 1' 'XML_CONTEXT_BYTES 1024' \
	    $(if $(IS_WINDOWS),,$(if $(findstring linux,$(TARGET)),XML_DEV_URANDOM,HAVE_ARC4RANDOM_BUF)) >$@

# WebAssembly cannot run code that it makes, and macOS lets only entitled programs do so.
$(OUT)/pcre2/%.o: TARGET_CFLAGS += -DHAVE_CONFIG_H -DPCRE2_CODE_UNIT_WIDTH=8 -DSUPPORT_UNICODE \
    -DHAVE_MEMMOVE -I$(SOURCES)/pcre2/src $(if $(IS_WASM)$(findstring macos,$(TARGET)),,-DSUPPORT_JIT)

# A browser has to fetch the module, so what seldom runs is made small.
ifneq ($(IS_WASM),)
$(filter-out %/pcre2_match.o,$(LIBRARY_OBJECTS)): TARGET_CFLAGS += -Oz
$(filter $(addprefix $(OUT)/src/core/,$(addsuffix /%,markup lattice lexicon host)),$(CORE_OBJECTS)): \
    TARGET_CFLAGS += -Os
endif

$(OUT)/pcre2/chartables.o: $(HEADERS)
	@mkdir -p $(@D)
	$(TARGET_CC) $(TARGET_CFLAGS) -x c -c $(SOURCES)/pcre2/src/pcre2_chartables.c.dist -o $@

$(filter-out %/chartables.o,$(LIBRARY_OBJECTS)): $(OUT)/%.o: $(HEADERS)
	@mkdir -p $(@D)
	$(TARGET_CC) $(TARGET_CFLAGS) -w -c $(SOURCES)/$*.c -o $@

$(OUT)/src/%.o: src/%.c $(HEADERS)
	@mkdir -p $(@D)
	$(TARGET_CC) $(TARGET_CFLAGS) -std=c11 -Wall -Wextra $(WERROR) -Isrc -I. -MMD -MP -MF $(@:.o=.d) \
	    -c $< -o $@

# The module exports the calls of sayso.h that src/js/core.ts names.
JS_CALLS = malloc free $(sort $(shell grep -o '\bsayso_[a-z_]*' src/js/core.ts | grep -vx sayso_error))
$(OUT)/sayso.wasm: $(OUT)/libsayso-core.a src/js/core.ts
	$(TARGET_CC) -O2 -s -mexec-model=reactor -Wl,-z,stack-size=1048576 \
	    $(patsubst %,-Wl$(comma)--export=%,$(JS_CALLS)) \
	    $(CORE_OBJECTS) $(LIBRARY_OBJECTS) -o $@
comma := ,

-include $(CORE_OBJECTS:.o=.d)
