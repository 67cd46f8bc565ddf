/* Tables of words that count as the same: a language's own, and the user's. */
#ifndef SAYSO_TOOLKIT_SCORE_COMPARE_EQUIVALENTS_H
#define SAYSO_TOOLKIT_SCORE_COMPARE_EQUIVALENTS_H

#include "core/lattice/lattice.h"
#include "toolkit/score/compare/patterns.h"

/* The headings of lang/<code>/scoring/, and two for the user's rows. */
typedef enum section {
    SECTION_ACCENTS,
    SECTION_SPELLINGS,
    SECTION_SPELLING_RULES,
    SECTION_VARIANTS, /* its rows are kept among those of SECTION_SPELLINGS */
    SECTION_CONTRACTIONS,
    SECTION_FILLERS,
    SECTION_NOT_FILLERS,
    SECTION_COMPOUNDS,
    SECTION_NOT_COMPOUNDS,
    SECTION_ENDINGS,
    SECTION_JOINS,
    SECTION_SANDHI,
    SECTION_TAGS,
    SECTION_SOUNDS,
    SECTION_LETTER_NAMES,
    SECTION_WHISPER_FIRST,
    SECTION_WHISPER_LETTERS,
    SECTION_WHISPER_BEFORE_NUMBERS,
    SECTION_WHISPER_NUMBERS,
    SECTION_WHISPER_AFTER_NUMBERS,
    SECTION_WHISPER_SPELLINGS,
    SECTION_WHISPER_LAST,
    SECTION_USER,
    SECTION_USER_STARTS, /* the first words of a longer phrase of SECTION_USER */
    N_SECTIONS
} section;

typedef struct equivalent {
    uint32_t to;   /* in equivalents.texts */
    uint32_t next; /* the number and 1 of another row for the same text, or 0 */
} equivalent;

/* Zeros at first. */
typedef struct equivalents {
    key_set from[N_SECTIONS];
    VEC(uint32_t) first_rows[N_SECTIONS];
    VEC(equivalent) rows;
    key_set texts;
    rewrites rules[N_SECTIONS];
    patterns patterns;
    uint64_t filter[1 << 11]; /* a bit for each row, by its length and the bytes at its ends */
    uint64_t checksum;
    buf pattern;
    bool failed;
} equivalents;

void equivalents_add(equivalents *e, section s, slice from, slice to);

/* Loads the sections of a language whose bits are set (tables.c), for a value of the option
 * "normalize". False if memory ran out. */
bool equivalents_load(equivalents *e, const char *tag, const char *mode, uint32_t sections,
                      lattice_normalizer *normalize, void *context);

/* Adds the rows of a GLM or a file of two columns, each side passed through `normalize`. */
sayso_status equivalents_read(equivalents *e, const char *path, lattice_normalizer *normalize,
                              void *context, sayso_error *error);

/* The first row for exactly this text, or NULL. */
const equivalent *equivalents_find(const equivalents *e, section s, slice from);

/* The same, or else the row of the longest "*ending". *stem is what the star stands for. */
const equivalent *equivalents_match(equivalents *e, section s, slice word, slice *stem);

/* Adds a row's right side, with the stem for its star. */
void equivalents_add_text(const equivalents *e, const equivalent *row, slice stem, buf *out);

static inline const equivalent *equivalents_next(const equivalents *e, const equivalent *row)
{
    return row->next ? &e->rows.at[row->next - 1] : NULL;
}

void equivalents_drop_accents(const equivalents *e, slice word, buf *out);

/* Adds the one spelling that stands for a word and its variants. `scratch` is overwritten. */
void equivalents_respell(equivalents *e, slice word, buf *scratch, buf *out);

void equivalents_free(equivalents *e);

#endif
