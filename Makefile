# Builds the library, the grammar compiler, the language packs and the command into $(BUILD).

BUILD ?= build
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O1
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy

LIBRARIES := libpcre2-8 libutf8proc icu-uc
WARNINGS := -Wall -Wextra -Werror -Wshadow
ALL_CPPFLAGS = -Isrc -D_GNU_SOURCE $(shell $(PKG_CONFIG) --cflags $(LIBRARIES)) $(CPPFLAGS)
ALL_CFLAGS = -std=c11 -fPIC -fvisibility=hidden -pthread $(WARNINGS) $(CFLAGS)
LINK = $(CC) $(ALL_CFLAGS) $(LDFLAGS) -Wl,--as-needed
LIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lm

objects = $(patsubst src/%.c,$(BUILD)/obj/%.o,$(wildcard $(1:%=src/%/*.c)))
LIB_OBJECTS := $(call objects,text io engine steps corpus)
CLI_OBJECTS := $(call objects,cli)

.PHONY: all clean
.DELETE_ON_ERROR:

all: $(BUILD)/sayso $(BUILD)/libsayso.a $(BUILD)/libsayso.so

$(BUILD)/obj/%.o: src/%.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

# ---- The library and the command ----

# The objects become one first, so that only sayso_* is visible in the static library too.
$(BUILD)/libsayso.a: $(LIB_OBJECTS)
	$(LD) -r $^ -o $(BUILD)/obj/sayso.o
	$(OBJCOPY) --localize-hidden $(BUILD)/obj/sayso.o
	$(AR) rcs $@ $(BUILD)/obj/sayso.o

$(BUILD)/libsayso.so: $(LIB_OBJECTS)
	$(LINK) -shared $^ $(LIBS) -o $@

$(BUILD)/sayso: $(CLI_OBJECTS) $(BUILD)/libsayso.a
	$(LINK) $^ $(LIBS) -o $@

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*.d)
