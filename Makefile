# Builds the library, the grammar compiler, the language packs and the command into $(BUILD).

BUILD ?= build
PACK_DIR ?= $(BUILD)/packs
STORE_DIR ?= $(BUILD)/stored
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy
INSTALL ?= install
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

VERSION := $(shell sed -n 's/.*define SAYSO_VERSION "\(.*\)"/\1/p' src/sayso.h)
# The interface only grows, so this name stays whatever the version.
SONAME := libsayso.so.1

# The languages to build in. `make LANGUAGES='en hi'` gives a smaller library, sooner.
LANGUAGES ?= $(patsubst lang/%/grammar.sayso,%,$(wildcard lang/*/grammar.sayso))

# Every core is used, unless -j says otherwise or there is cleaning to do first.
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif

CORE_LIBRARIES := libpcre2-8 libutf8proc expat
LIBRARIES := $(CORE_LIBRARIES) icu-uc icu-i18n zlib libzstd liblzma
# A newer compiler's warnings must not stop a user's build.
WERROR = $(if $(filter test-all,$(MAKECMDGOALS)),-Werror)
WARNINGS = -Wall -Wextra -Wshadow -Werror=implicit-function-declaration $(WERROR)
ALL_CPPFLAGS = -Isrc -I. -D_GNU_SOURCE $(shell $(PKG_CONFIG) --cflags $(LIBRARIES)) $(CPPFLAGS)
# What is built does not say where it was built.
RELATIVE_PATHS = '-ffile-prefix-map=$(CURDIR)=.'
ALL_CFLAGS = -std=c11 -fPIC -fvisibility=hidden $(WARNINGS) $(RELATIVE_PATHS) $(CFLAGS)
LINK = $(CC) $(ALL_CFLAGS) -pthread $(LDFLAGS) -Wl,--as-needed
JOIN = $(CC) $(filter -fuse-ld=%,$(LDFLAGS)) -r -nostdlib
LIBS = $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lbz2 -lm

objects = $(patsubst src/%.c,$(BUILD)/obj/%.o,$(wildcard $(1:%=src/%/*.c)))
tree = $(call objects,$1 $1/* $1/*/*)
CORE_OBJECTS := $(call tree,core)
LIB_OBJECTS := $(filter-out $(call objects,core/alone),$(CORE_OBJECTS)) \
    $(call tree,toolkit) $(BUILD)/obj/packs.o \
    $(BUILD)/obj/scripts.o $(BUILD)/obj/scoring.o $(BUILD)/obj/letters.o $(BUILD)/obj/emoji.o \
    $(BUILD)/obj/transliteration.o $(BUILD)/obj/markup.o
# The programs that make packs take only what they call from these.
SUPPORT_LIBRARY := $(BUILD)/obj/support.a
COMPILER_OBJECTS := $(call tree,compiler) \
    $(addprefix $(BUILD)/obj/toolkit/io/,claims.o audience.o folder.o) \
    $(BUILD)/obj/compiler/openfst/openfst.o $(BUILD)/obj/compiler/openfst/far.o

# A built-in pack is stored as its difference from a base, in a folder named for that: a region's
# from its language's, and a basic grammar's from the first of them.
BASIC_LANGUAGES := $(sort $(patsubst lang/%/grammar.sayso,%,$(shell grep -lx 'language [^ -]* basic' \
    /dev/null $(wildcard $(LANGUAGES:%=lang/%/grammar.sayso)))))
parent_of = $(filter $(firstword $(subst -, ,$1)),$(LANGUAGES))
base_of = $(or $(if $(filter $1,$(BASIC_LANGUAGES)),$(firstword $(BASIC_LANGUAGES))),$(parent_of),$1)
PACKS := $(foreach tag,$(sort $(LANGUAGES)),$(STORE_DIR)/$(call base_of,$(tag))/$(tag).pack)
SCRIPT_SOURCES := $(wildcard $(patsubst %,lang/%/script.sayso,\
    $(if $(filter file,$(origin LANGUAGES)),*,$(LANGUAGES))))
SCRIPT_PACKS := $(sort $(STORE_DIR)/und/und.scripts \
    $(SCRIPT_SOURCES:lang/%/script.sayso=$(STORE_DIR)/und/%.scripts))
READY_PACKS = PACK_DIR=$(PACK_DIR) STORE_DIR=$(STORE_DIR)
LETTER_RULES := $(patsubst lang/%/letters.tsv,$(PACK_DIR)/%.letters,$(wildcard lang/*/letters.tsv))
CLI_OBJECTS := $(call objects,cli)

.PHONY: all always core install uninstall deb run test test-all test-programs asan asan-programs \
    tsan tsan-programs portable-programs further-checks lint bench python wheel stage-wheel fuzz \
    fuzz-programs spark test-spark bench-spark test-voice bench-voice \
    js playground test-js flags editable wheels test-wheels test-toolchains cldr-names clean
.DELETE_ON_ERROR:

MANUALS := $(BUILD)/sayso.1 $(BUILD)/sayso.bash $(BUILD)/sayso.zsh

all: $(BUILD)/sayso $(BUILD)/sayso-compile $(BUILD)/libsayso.a $(BUILD)/libsayso.so $(MANUALS)

$(BUILD)/obj/%.o: src/%.c
	@mkdir -p $(@D)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

# ---- The core ----

# It is plain C11 wherever it is linked.
CORE_CPPFLAGS = -pedantic -Isrc -I. $(shell $(PKG_CONFIG) --cflags $(CORE_LIBRARIES)) $(CPPFLAGS)
$(CORE_OBJECTS): ALL_CPPFLAGS = $(CORE_CPPFLAGS)

core: $(BUILD)/libsayso-core.a

# The objects become one first, so that only sayso_* is visible.
$(BUILD)/libsayso-core.a: $(CORE_OBJECTS)
	$(JOIN) $^ -o $(BUILD)/obj/sayso-core.o
	$(OBJCOPY) --wildcard '--keep-global-symbol=sayso_*' $(BUILD)/obj/sayso-core.o
	$(AR) rcs $@ $(BUILD)/obj/sayso-core.o

# ---- The grammar compiler and the packs ----

$(BUILD)/obj/compiler/%.o: src/compiler/%.cc src/compiler/%.h
	@mkdir -p $(@D)
	$(CXX) -Isrc $(CPPFLAGS) -std=c++17 -Wall -Wextra $(WERROR) $(RELATIVE_PATHS) $(CXXFLAGS) \
	    -c $< -o $@

$(SUPPORT_LIBRARY): $(call objects,core/text core/pack)
	@rm -f $@
	$(AR) rcs $@ $^

$(BUILD)/sayso-compile: $(COMPILER_OBJECTS) $(SUPPORT_LIBRARY)
	$(CXX) $(CFLAGS) $(LDFLAGS) $^ -lfstfar -lfst $(LIBS) -o $@

$(BUILD)/keep-cldr: tools/keep_cldr.c $(filter-out %/main.o,$(COMPILER_OBJECTS)) $(SUPPORT_LIBRARY)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c $< -o $@.o
	$(CXX) $(CFLAGS) $(LDFLAGS) $@.o $(filter-out $<,$^) -lfstfar -lfst $(LIBS) -o $@

cldr-names: $(BUILD)/keep-cldr
	for tag in $(filter-out $(BASIC_LANGUAGES),$(LANGUAGES)); do $< lang/$$tag/grammar.sayso || exit; done

$(BUILD)/store-pack: tools/store_pack.c src/toolkit/registry/builtin_packs.h $(SUPPORT_LIBRARY)
	$(LINK) $(ALL_CPPFLAGS) $< $(SUPPORT_LIBRARY) $(LIBS) -o $@

# Packs depend on a program's code alone, so a change that leaves that the same remakes none.
$(BUILD)/obj/sayso-compile.code $(BUILD)/obj/store-pack.code: $(BUILD)/obj/%.code: $(BUILD)/%
	@$(OBJCOPY) --strip-all --remove-section=.note.gnu.build-id $< $@.$$$$ && \
	    if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi

$(BUILD)/packs/%.pack: lang/%/grammar.sayso $(BUILD)/obj/sayso-compile.code
	@mkdir -p $(@D)
	$(BUILD)/sayso-compile -I . $< -o $@ --depends $@.d

# The defaults are stored plain, so that they cost nothing to open.
define store
$(BUILD)/stored/$1/$2: $(PACK_DIR)/$2 $(PACK_DIR)/$1$(suffix $2) $(BUILD)/obj/store-pack.code
	@mkdir -p $$(@D)
	$(BUILD)/store-pack $$< $$@ $(if $(filter $1,$(basename $2)),\
	    $(if $(filter en und,$1),plain,squeezed),\
	    $(if $(filter en und,$1),after-plain,squeezed) $(PACK_DIR)/$1$(suffix $2))
endef
$(foreach path,$(PACKS) $(SCRIPT_PACKS),\
    $(eval $(call store,$(notdir $(patsubst %/,%,$(dir $(path)))),$(notdir $(path)))))

# They are rewritten only if their lists of packs have changed.
$(BUILD)/obj/packs.c: EMBEDDED = pack_builtins $(PACKS)
$(BUILD)/obj/scripts.c: EMBEDDED = script_builtins $(SCRIPT_PACKS)
$(BUILD)/obj/packs.c $(BUILD)/obj/scripts.c: always
	@mkdir -p $(@D)
	@tools/embed-packs.sh $(EMBEDDED) >$@.$$$$ && \
	    if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi

$(BUILD)/obj/packs.o: $(BUILD)/obj/packs.c $(PACKS) src/core/pack/pack.h
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c $< -o $@

$(BUILD)/packs/%.scripts: lang/%/script.sayso $(BUILD)/obj/sayso-compile.code
	@mkdir -p $(@D)
	$(BUILD)/sayso-compile -I . $< -o $@ --depends $@.d

# For every language that has no script rules of its own.
$(BUILD)/packs/und.scripts: grammars/scripts/all.sayso $(BUILD)/obj/sayso-compile.code
	@mkdir -p $(@D)
	$(BUILD)/sayso-compile -I . $< -o $@ --depends $@.d

$(BUILD)/obj/scripts.o: $(BUILD)/obj/scripts.c $(SCRIPT_PACKS) src/core/pack/pack.h
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c $< -o $@

# A language's tables for scoring are built in as one text, with a NUL after it.
SCORING_TABLES := $(sort $(wildcard lang/*/scoring/*.txt))
$(BUILD)/obj/scoring.o: $(SCORING_TABLES) $(wildcard grammars/scoring/*.txt) tools/embed-packs.sh src/core/pack/pack.h
	@rm -rf $(@:.o=) && mkdir -p $(@:.o=)
	@for tag in $(sort $(patsubst lang/%/scoring/,%,$(dir $(SCORING_TABLES)))); do \
	    { cat lang/$$tag/scoring/*.txt; printf '\0'; } >$(@:.o=)/$$tag.txt; done
	@for file in grammars/scoring/*.txt; do \
	    { cat $$file; printf '\0'; } >$(@:.o=)/$${file##*/}; done
	tools/embed-packs.sh scoring_builtins $(@:.o=)/*.txt >$(@:.o=.c)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c $(@:.o=.c) -o $@

$(BUILD)/obj/toolkit/formats/html.o: $(wildcard src/toolkit/formats/page.*)
$(BUILD)/obj/toolkit/score/report/json.o: $(wildcard src/toolkit/score/report/page.*)
$(BUILD)/obj/toolkit/corpus/report/stats_page.o: $(wildcard src/toolkit/corpus/report/page.*)

# Letter rules are embedded as they are written, with a NUL at the end.
$(BUILD)/packs/%.letters: lang/%/letters.tsv
	@mkdir -p $(@D)
	{ cat $<; printf '\0'; } >$@

$(BUILD)/obj/letters.o: $(LETTER_RULES) tools/embed-packs.sh src/core/pack/pack.h lang
	@mkdir -p $(@D)
	tools/embed-packs.sh letters_builtins $(LETTER_RULES) >$(@:.o=.c)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c $(@:.o=.c) -o $@

$(BUILD)/obj/emoji.o: $(wildcard data/emoji/*.gz) tools/embed-packs.sh src/core/pack/pack.h
	@mkdir -p $(@D)
	tools/embed-packs.sh emoji_builtins $(filter %.gz,$^) >$(@:.o=.c)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c $(@:.o=.c) -o $@

# So are the tables of transliterate, each under the name of its script or its language.
SCRIPT_TABLES := $(wildcard grammars/transliteration/*.txt)
LANGUAGE_TABLES := $(wildcard lang/*/transliteration.txt)
$(BUILD)/obj/transliteration.o: $(SCRIPT_TABLES) $(LANGUAGE_TABLES) tools/embed-packs.sh src/core/pack/pack.h
	@rm -rf $(@:.o=) && mkdir -p $(@:.o=)
	@for table in $(SCRIPT_TABLES); do { cat $$table; printf '\0'; } >$(@:.o=)/$${table##*/}; done
	@for tag in $(LANGUAGE_TABLES:lang/%/transliteration.txt=%); do \
	    { cat lang/$$tag/transliteration.txt; printf '\0'; } >$(@:.o=)/$$tag.txt; done
	tools/embed-packs.sh transliteration_builtins $(@:.o=)/*.txt >$(@:.o=.c)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c $(@:.o=.c) -o $@

# And the words for markup.
MARKUP_WORDS := $(wildcard lang/*/markup.tsv)
$(BUILD)/obj/markup.o: $(MARKUP_WORDS) tools/embed-packs.sh src/core/pack/pack.h
	@rm -rf $(@:.o=) && mkdir -p $(@:.o=)
	@for tag in $(MARKUP_WORDS:lang/%/markup.tsv=%); do \
	    { cat lang/$$tag/markup.tsv; printf '\0'; } >$(@:.o=)/$$tag.txt; done
	tools/embed-packs.sh markup_builtins $(@:.o=)/*.txt >$(@:.o=.c)
	$(CC) $(ALL_CPPFLAGS) $(ALL_CFLAGS) -c $(@:.o=.c) -o $@

# ---- The library and the command ----

# The objects become one first, so that only sayso_* is visible in the static library too.
$(BUILD)/libsayso.a: $(LIB_OBJECTS)
	$(JOIN) $^ -o $(BUILD)/obj/sayso.o
	$(OBJCOPY) --localize-hidden $(BUILD)/obj/sayso.o
	$(AR) rcs $@ $(BUILD)/obj/sayso.o

$(BUILD)/$(SONAME): $(LIB_OBJECTS)
	$(LINK) -shared -Wl,-soname,$(SONAME) $^ $(LIBS) -o $@

$(BUILD)/libsayso.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

$(BUILD)/sayso: $(CLI_OBJECTS) $(BUILD)/libsayso.a
	$(LINK) $^ $(LIBS) -o $@

# The man page and the completions are printed from the tables that --help is printed from.
$(BUILD)/print-manual: $(call objects,cli/manual) $(filter-out %/main.o,$(CLI_OBJECTS)) \
    $(BUILD)/libsayso.so
	$(LINK) $^ $(LIBS) '-Wl,-rpath,$$ORIGIN' -o $@

$(MANUALS): $(BUILD)/sayso.%: $(BUILD)/print-manual
	$< $* >$@

# The manual's tables of flags. A test fails while they are out of date.
flags:
	python3 tools/flag_tables.py >docs/reference/flags.md

# ---- Installing ----

BIN = $(DESTDIR)$(PREFIX)/bin
LIB = $(DESTDIR)$(LIBDIR)
INCLUDE = $(DESTDIR)$(PREFIX)/include
SHARE = $(DESTDIR)$(PREFIX)/share
# The installed command finds the library from its own place, so that a prefix can be moved.
RUNPATH ?= $$ORIGIN/$(shell realpath -ms --relative-to='$(PREFIX)/bin' '$(LIBDIR)')

# The grammars are installed so that a user's own can include them.
install: all
	$(INSTALL) -d '$(BIN)' '$(LIB)/pkgconfig' '$(SHARE)/doc/sayso'
	$(INSTALL) -m 644 $(BUILD)/libsayso.a '$(LIB)'
	$(INSTALL) -m 755 $(BUILD)/$(SONAME) '$(LIB)/libsayso.so.$(VERSION)'
	ln -sf libsayso.so.$(VERSION) '$(LIB)/$(SONAME)'
	ln -sf $(SONAME) '$(LIB)/libsayso.so'
	$(LINK) $(CLI_OBJECTS) $(BUILD)/libsayso.so $(LIBS) \
	    $(RUNPATH:%=-Xlinker '-rpath=%') -o '$(BIN)/sayso'
	$(INSTALL) -m 755 $(BUILD)/sayso-compile '$(BIN)'
	$(INSTALL) -Dm 644 src/sayso.h '$(INCLUDE)/sayso.h'
	tools/pkg-config-file.sh '$(PREFIX)' '$(LIBDIR)' $(VERSION) '$(LIBRARIES)' \
	    >'$(LIB)/pkgconfig/sayso.pc'
	chmod 644 '$(LIB)/pkgconfig/sayso.pc' && chmod 755 '$(BIN)/sayso'
	$(INSTALL) -Dm 644 $(BUILD)/sayso.1 '$(SHARE)/man/man1/sayso.1'
	ln -sf sayso.1 '$(SHARE)/man/man1/sayso-compile.1'
	$(INSTALL) -Dm 644 $(BUILD)/sayso.bash '$(SHARE)/bash-completion/completions/sayso'
	$(INSTALL) -Dm 644 $(BUILD)/sayso.zsh '$(SHARE)/zsh/site-functions/_sayso'
	$(INSTALL) -m 644 README.md CHANGELOG.md CONTRIBUTING.md LICENSE '$(SHARE)/doc/sayso'
	rm -rf '$(SHARE)/doc/sayso/docs'
	cp -R docs '$(SHARE)/doc/sayso' && chmod -R u=rwX,go=rX '$(SHARE)/doc/sayso/docs'
	rm -rf '$(SHARE)/sayso' && $(INSTALL) -d '$(SHARE)/sayso'
	mkdir '$(SHARE)/sayso/data' && cp -R data/cldr data/signs data/words data/LICENSE-* \
	    '$(SHARE)/sayso/data'
	cp -R grammars lang examples '$(SHARE)/sayso' && chmod -R u=rwX,go=rX '$(SHARE)/sayso'
	$(if $(DESTDIR),,[ "$$(id -u)" != 0 ] || ldconfig || true)

uninstall:
	rm -f '$(BIN)/sayso' '$(BIN)/sayso-compile' '$(INCLUDE)/sayso.h' '$(LIB)/pkgconfig/sayso.pc' \
	    '$(LIB)/libsayso.a' '$(LIB)/libsayso.so' '$(LIB)'/libsayso.so.[0-9]* \
	    '$(SHARE)/man/man1/sayso.1' '$(SHARE)/man/man1/sayso-compile.1' \
	    '$(SHARE)/bash-completion/completions/sayso' '$(SHARE)/zsh/site-functions/_sayso'
	rm -rf '$(SHARE)/sayso' '$(SHARE)/doc/sayso'

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory -s install DESTDIR=$(BUILD)/deb/debian/sayso PREFIX=/usr RUNPATH= \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	tools/make-deb.sh $(BUILD)/deb $(VERSION) $(BUILD)
	rm -rf $(BUILD)/deb

# ---- Python ----

PYTHON ?= python3
PYTHON_INCLUDE = $(shell "$(PYTHON)" -c 'import sysconfig; print(sysconfig.get_path("include"))')
PYTHON_CPPFLAGS = -isystem "$(PYTHON_INCLUDE)"
PYTHON_OBJECTS := $(call objects,python)
PYTHON_EXTENSION := $(BUILD)/python/sayso/_native.abi3.so
PYTHON_FILES := $(patsubst src/%,$(BUILD)/%,$(wildcard src/python/sayso/*.py* \
    src/python/sayso/*/*.py src/python/sayso/py.typed))

# The package, for PYTHONPATH=$(BUILD)/python.
python: $(PYTHON_FILES) $(PYTHON_EXTENSION)

$(PYTHON_OBJECTS): ALL_CPPFLAGS += $(PYTHON_CPPFLAGS)

$(PYTHON_EXTENSION): $(PYTHON_OBJECTS) $(BUILD)/libsayso.so
	@mkdir -p $(@D)
	$(LINK) -shared $^ '-Wl,-rpath,$$ORIGIN/../..' -o $@

$(PYTHON_FILES): $(BUILD)/%: src/%
	@mkdir -p $(@D)
	cp $< $@

wheel:
	@PYTHON='$(PYTHON)' tools/install-packages.sh wheel
	+@"$(PYTHON)" -B tools/wheel/sayso_backend.py $(BUILD)

# What the backend makes a wheel of.
stage-wheel: all $(PYTHON_EXTENSION)
	$(MAKE) install DESTDIR='$(STAGE)' PREFIX=/prefix LIBDIR=/prefix/lib
	cp $(PYTHON_EXTENSION) '$(STAGE)'

# What `pip install -e .` puts on Python's path: links to the sources and to what is built.
editable: all $(PYTHON_EXTENSION)
	rm -rf $(BUILD)/editable && mkdir -p $(BUILD)/editable/sayso/_prefix/bin
	ln -s '$(CURDIR)'/src/python/*.py $(BUILD)/editable
	ln -s '$(CURDIR)'/src/python/sayso/* ../../python/sayso/_native.abi3.so $(BUILD)/editable/sayso
	ln -s ../../../../sayso $(BUILD)/editable/sayso/_prefix/bin

# ---- Wheels for other systems ----

# What the ports fetch: zig, the libraries' sources, conda-forge's packages and the tools from npm.
TOOLS ?= $(BUILD)/tools
PORT = $(MAKE) --no-print-directory -s BUILD=$(BUILD) TOOLS=$(TOOLS) WERROR=$(WERROR)
# By conda's names for them.
SYSTEMS ?= linux-64 linux-aarch64 win-64 osx-arm64
EMBEDDED_OBJECTS := $(foreach path,$(LIB_OBJECTS),$(if $(filter $(BUILD)/obj/,$(dir $(path))),$(path)))

wheels:
	@tools/install-packages.sh wheels
	@$(MAKE) --no-print-directory -s WERROR=$(WERROR) $(EMBEDDED_OBJECTS)
	+@for system in $(SYSTEMS); do $(PORT) -f tools/ports/wheel.mk SYSTEM=$$system \
	    EMBEDDED='$(EMBEDDED_OBJECTS)' wheel || exit; done

test-wheels: wheels
	@tools/install-packages.sh test-wheels
	@$(MAKE) --no-print-directory -s WERROR=$(WERROR) $(BUILD)/sayso
	+@for system in $(SYSTEMS); do $(PORT) -f tools/ports/wheel.mk SYSTEM=$$system \
	    EMBEDDED='$(EMBEDDED_OBJECTS)' test-tools || exit; done
	@SAYSO_TOOLS=$(abspath $(TOOLS)) $(RUN_CHECKS) --wheels $(BUILD) \
	    $(if $(ONLY),,$(addprefix --only=test_,$(subst -,_,$(SYSTEMS))))

# ---- JavaScript ----

NODE_MODULES := $(TOOLS)/node/node_modules

$(NODE_MODULES)/.package-lock.json: tools/ports/package.json tools/ports/package-lock.json
	@mkdir -p $(TOOLS)/node && cp $^ $(TOOLS)/node
	npm ci --prefix $(TOOLS)/node --silent --no-audit --no-fund --ignore-scripts

js:
	@tools/install-packages.sh js
	@$(MAKE) --no-print-directory -s WERROR=$(WERROR) all $(NODE_MODULES)/.package-lock.json
	+@$(PORT) -f tools/ports/core.mk -f tools/ports/unpack.mk TARGET=wasm32-wasi \
	    $(addprefix $(BUILD)/ports/wasm32-wasi/,sayso.wasm unpack.wasm)
	@python3 -B tools/ports/js_package.py $(BUILD) $(TOOLS)

PORT_NUMBER ?= 8000
playground: js
	python3 -m http.server --bind 127.0.0.1 --directory $(BUILD)/playground $(PORT_NUMBER)

test-js: js
	@tools/install-packages.sh test-js
	@$(RUN_CHECKS) --js $(BUILD) --node-modules $(NODE_MODULES)

# ---- Trying and testing ----

# The text reaches the shell through the environment, unexpanded, so that "$5" stays "$5".
TEXT ?= Dr. Lee paid $5.50 for 2 kg of rice on March 3, 2024, at 7:30 pm.
override TEXT := $(value TEXT)
export TEXT

run:
	@tools/install-packages.sh build
	@$(MAKE) --no-print-directory -s $(BUILD)/sayso
	@printf '%s\n' "$$TEXT"
	@$(BUILD)/sayso speak -t "$$TEXT"

TEST_PROGRAMS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/test_*.c))
SUPPORT_OBJECTS := $(patsubst tests/%.c,$(BUILD)/tests/%.o,$(wildcard tests/support/*.c))
TEST_CPPFLAGS = $(ALL_CPPFLAGS) -Itests $(shell $(PKG_CONFIG) --cflags cmocka)
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
WHERE_PACKS_ARE = -DPACK_DIR=\"$(PACK_DIR)\"
# ONLY='test_job lang/hi' runs just the tests that have one of these in their names.
RUN_CHECKS = python3 tools/run_checks.py $(ONLY:%=--only=%)
LINT = --lint='-std=c11 $(TEST_CPPFLAGS) $(WHERE_PACKS_ARE) $(PYTHON_CPPFLAGS)'

$(BUILD)/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	$(CC) $(TEST_CPPFLAGS) $(ALL_CFLAGS) -MMD -MP -c $< -o $@

# Tests link the library's objects, to reach its internals. tests/support/alloc.c sees every
# allocation first.
$(filter-out %/test_core,$(TEST_PROGRAMS)): %: %.o $(SUPPORT_OBJECTS) $(LIB_OBJECTS)
	$(LINK) $^ $(LIBS) \
	    $(shell $(PKG_CONFIG) --libs cmocka icu-i18n) -o $@

$(BUILD)/tests/test_core: tests/test_core.c $(BUILD)/libsayso-core.a | $(PACKS) $(SCRIPT_PACKS)
	@mkdir -p $(@D)
	$(CC) $(CORE_CPPFLAGS) $(WHERE_PACKS_ARE) $(ALL_CFLAGS) $(LDFLAGS) $^ \
	    $(shell $(PKG_CONFIG) --libs $(CORE_LIBRARIES)) -lm -o $@

ifneq ($(findstring -fsanitize=address,$(CFLAGS)),)
$(BUILD)/sayso-compile: $(BUILD)/tests/allow_leaks.o
endif

test-programs: all $(TEST_PROGRAMS)

# The packs are slow to make and hold no code, so the sanitizer build takes the plain build's.
# Its compiler finds the built-in grammars where an installed one would.
asan-programs: all
	@mkdir -p $(BUILD)/share/sayso && ln -sf $(abspath lang grammars data) $(BUILD)/share/sayso
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/asan $(READY_PACKS) \
	    CFLAGS='-O1 -g $(SANITIZERS)' test-programs

tsan-programs: all
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/tsan $(READY_PACKS) \
	    CFLAGS='-O1 -g -fsanitize=thread' $(BUILD)/tsan/sayso

# The other compiler, no vector instructions, and the unsigned char of ARM.
portable-programs: all
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/portable $(READY_PACKS) CC=clang \
	    CFLAGS='-O1 -funsigned-char -DSAYSO_PORTABLE' $(BUILD)/portable/sayso

test:
	@tools/install-packages.sh test
	@$(MAKE) --no-print-directory -s WERROR=$(WERROR) test-programs python
	@$(RUN_CHECKS) --python $(BUILD) $(BUILD)

test-all: test
	@tools/install-packages.sh test-all
	@$(MAKE) --no-print-directory -s WERROR=$(WERROR) further-checks
	@$(MAKE) --no-print-directory -s WERROR=$(WERROR) test-js
	@$(MAKE) --no-print-directory -s WERROR=$(WERROR) test-wheels
	@$(MAKE) --no-print-directory -s test-voice
	@$(MAKE) --no-print-directory -s test-spark

# A recipe is expanded before it runs, so what asks pkg-config or Python cannot stand in `test-all`.
further-checks: asan-programs tsan-programs portable-programs fuzz-programs
	@$(RUN_CHECKS) $(LINT) --threads $(BUILD)/tsan --examples $(BUILD)/portable \
	    --install $(BUILD) --fuzz $(BUILD) $(BUILD)/asan

# gcc 14 and the newest clang, ICU and OpenFst, from conda-forge.
$(TOOLS)/toolchains:
	tools/conda-env.sh $@ gcc_impl_linux-64=14 gxx_impl_linux-64=14 clangxx lld llvm-tools icu \
	    openfst pcre2 libutf8proc expat zlib zstd liblzma-devel bzip2 xxhash

test-toolchains: $(BUILD)/sayso $(TOOLS)/toolchains
	@SAYSO_TOOLS=$(abspath $(TOOLS)) $(RUN_CHECKS) --toolchains $(BUILD)

asan: asan-programs
	@$(RUN_CHECKS) $(BUILD)/asan

tsan: tsan-programs
	@$(RUN_CHECKS) --threads $(BUILD)/tsan

# FILES names the files to lint, if not all.
lint:
	@$(RUN_CHECKS) $(LINT) $(FILES:%=--file=%)

$(BUILD)/bench_stream: tools/bench_stream.c $(BUILD)/libsayso.a
	$(LINK) $(ALL_CPPFLAGS) $^ $(LIBS) -o $@

# FILES names texts of your own to measure on.
bench: all python $(BUILD)/bench_stream
	@python3 tools/bench.py --sayso $(BUILD)/sayso --peers-python '$(PYTHON)' $(FILES)

# ---- Fuzzing ----

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 300
# Traced comparisons would halve the speed, and they and the stack's depth vary with addresses.
FUZZ_CFLAGS = -O1 -g $(SANITIZERS) -fsanitize=fuzzer-no-link \
    -fno-sanitize-coverage=trace-cmp,stack-depth
FUZZ_OBJECTS := $(patsubst tests/%.c,$(BUILD)/tests/%.o,$(wildcard tests/fuzz/*.c))
FUZZ_WRAPPED := mem_resize mem_new mem_string pack_is_sound script_pack_is_sound model_file_open

$(BUILD)/obj/compiler_main.o: $(BUILD)/obj/compiler/main.o
	$(OBJCOPY) --redefine-sym main=compiler_main $< $@

$(BUILD)/sayso-fuzz: $(FUZZ_OBJECTS) $(LIB_OBJECTS) $(BUILD)/obj/compiler_main.o \
    $(filter-out %/main.o,$(call tree,compiler))
	$(LINK) -fsanitize=fuzzer $(FUZZ_WRAPPED:%=-Wl,--wrap=%) $^ $(OPENFST_OBJECTS) \
	    -lfstfar -lfst $(LIBS) -o $@

# The packs and the code that calls OpenFst are slow to make, so they are the plain build's.
fuzz-programs: all
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/fuzz $(READY_PACKS) CC='$(FUZZ_CC)' \
	    CFLAGS='$(FUZZ_CFLAGS)' OPENFST_OBJECTS='$(filter %/openfst.o %/far.o,$(COMPILER_OBJECTS))' \
	    $(BUILD)/fuzz/sayso-fuzz

fuzz:
	@tools/install-packages.sh test-all
	@$(MAKE) --no-print-directory -s fuzz-programs
	@python3 tools/fuzz.py --build $(BUILD) --seconds $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# ---- Spark ----

# A conda or virtual environment with pyspark, pyarrow and pandas. It is made if it is not there.
SPARK_ENV ?= $(BUILD)/spark-env
SPARK_PYTHON = SAYSO_BUILD=$(BUILD) PYTHONPATH=$(abspath $(BUILD))/python $(SPARK_ENV)/bin/python -B

spark:
	@tools/install-packages.sh build
	@tools/spark-env.sh $(SPARK_ENV)
	@$(MAKE) --no-print-directory -s PYTHON=$(SPARK_ENV)/bin/python python $(BUILD)/sayso

test-spark: spark
	@$(SPARK_PYTHON) -W ignore::ResourceWarning -m unittest discover -v -s tests/spark

bench-spark: spark
	@$(SPARK_PYTHON) tools/bench_spark.py --sayso $(BUILD)/sayso $(FLAGS)

# ---- Voices ----

# A virtual environment with Pipecat, LiveKit, Piper and Whisper. It is made if it is not there.
VOICE_ENV ?= $(BUILD)/voice-env
VOICE_PYTHON = SAYSO_BUILD=$(BUILD) PYTHONPYCACHEPREFIX=$(abspath $(VOICE_ENV))/pycache \
    PYTHONPATH=$(abspath $(BUILD))/python:tests/cli:tools/voice $(VOICE_ENV)/bin/python

test-voice: python
	@PYTHON='$(PYTHON)' tools/voice/env.sh $(VOICE_ENV) tools/voice/requirements.txt
	@$(VOICE_PYTHON) -m unittest discover -v -s tests/voice

bench-voice: $(BUILD)/sayso
	@PYTHON='$(PYTHON)' tools/voice/env.sh $(VOICE_ENV) tools/voice/requirements.txt \
	    tools/voice/nemo.txt
	@$(VOICE_PYTHON) tools/voice/bench_voice.py --sayso $< --cache $(BUILD)/voice-cache $(FLAGS)

clean:
	rm -rf $(BUILD)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d $(BUILD)/obj/*/*/*/*.d \
    $(BUILD)/packs/*.d $(BUILD)/tests/*.d $(BUILD)/tests/*/*.d)
