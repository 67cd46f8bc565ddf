/* One input of the fuzzer: a line of settings, a text, and files. See docs/project/testing.md.
 *
 *     run steps=speak lexicon=words.tsv
 *     SQL 5
 *     -- words.tsv --
 *     SQL<tab>sequel
 */
#ifndef SAYSO_FUZZ_CASE_H
#define SAYSO_FUZZ_CASE_H

#include "core/text/buf.h"
#include "sayso.h"

enum { CASE_MAX_WORDS = 24, CASE_MAX_PARTS = 8, CASE_HEAD_BYTES = 512, CASE_NAME_BYTES = 40 };

typedef struct case_part {
    char name[CASE_NAME_BYTES]; /* empty for the text, which is the first part */
    slice body;
} case_part;

typedef struct fuzz_case {
    slice bytes;
    char head[CASE_HEAD_BYTES]; /* the first line, cut into the strings below */
    const char *command;
    struct {
        const char *name, *value;
    } settings[CASE_MAX_WORDS];
    const char *operands[CASE_MAX_WORDS];
    case_part parts[CASE_MAX_PARTS];
    size_t n_settings, n_operands, n_parts;
} fuzz_case;

/* False if this is no case, or if it names a file outside the present folder. */
bool case_parse(fuzz_case *c, slice bytes);

/* NULL, or 0, if it is not set. */
const char *case_value(const fuzz_case *c, const char *name);
size_t case_number(const fuzz_case *c, const char *name);

bool case_is(const fuzz_case *c, const char *name, const char *value);
const case_part *case_file(const fuzz_case *c, const char *name);

/* The settings that are the library's options. Free *out after a failure too. */
sayso_status case_options(const fuzz_case *c, sayso_options **out, sayso_error *error);

/* NULL for a setting that is the fuzzer's own. */
const sayso_option_info *option_named(const char *name);

static inline bool ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

/* A pack or a model, which a case holds as edits to a sound one. */
static inline bool is_stored(const char *name)
{
    return ends_with(name, ".pack") || ends_with(name, ".scripts") || ends_with(name, ".model");
}

#endif
