/* A script's letters and their Latin forms, read from the tables in grammars/transliteration. */
#ifndef SAYSO_TOOLKIT_TRANSLITERATE_TABLE_H
#define SAYSO_TOOLKIT_TRANSLITERATE_TABLE_H

#include "core/text/key_set.h"
#include "sayso.h"

/* The script whose table says what to write for a letter that another lacks. */
#define LATIN_SCRIPT "Latn"

typedef enum glyph_kind {
    GLYPH_NONE, /* only the start of something longer, unless it has a `first` */
    GLYPH_CONSONANT,
    GLYPH_VOWEL,
    GLYPH_VOWEL_SIGN,
    GLYPH_VIRAMA,
    GLYPH_DEAD,
    GLYPH_LETTER,
    GLYPH_DIGIT,
    GLYPH_MARK,
    GLYPH_SILENT,
    GLYPH_DOUBLING,
    GLYPH_NEAREST
} glyph_kind;

/* One or more characters of the script, or of Latin. A slice that is not given has a NULL `at`. */
typedef struct glyph {
    glyph_kind kind;
    slice other;       /* the same in the other alphabet; for GLYPH_NEAREST, more Latin */
    slice first, last; /* of a native glyph */
    slice sign, dead, conjoins, link; /* of a Latin one, like the two below */
    slice after_vowel, after_consonant;
    slice instead; /* the nearest Latin, for a vowel that lacks its sign or its letter */
} glyph;

typedef KEY_MAP(glyph) glyph_map;

typedef struct script_table {
    glyph_map native, latin;
    slice inherent, virama;
    buf fields; /* what the slices point into */
} script_table;

/* The code of each script that has a table, from 0; NULL past the last. */
const char *script_table_code(size_t index);

/* Reads the rows of a language, if it is not NULL and has any, and then those of a script that has
 * a table. Free the table, which must start zeroed, whether or not this succeeds. */
sayso_status script_table_read(script_table *t, const char *script, const char *language,
                               sayso_error *error);
void script_table_free(script_table *t);

/* The longest glyph that starts the text, or NULL. Some are known only at the start of a word. */
const glyph *script_table_native(const script_table *t, slice text, bool is_first,
                                 size_t *len_bytes);

/* The same in Latin, where a glyph does not end before a combining mark: r̥ does not start with r.
 */
const glyph *script_table_latin(const script_table *t, slice text, size_t *len_bytes);

/* Whether two Latin letters side by side would be read as another: a and i, k and h. */
bool script_table_merges(const script_table *t, slice left, slice right);

/* Whether a consonant that has a dead form usually takes a virama before this other one. */
bool glyph_conjoins(const glyph *consonant, slice next);

#endif
