/* A language's words for what markup shows: ticks, stars, formulas and the formats of say-as.
 * They are the rows of lang/<tag>/markup.tsv, which grammars/markup-words.md describes. */
#ifndef SAYSO_CORE_MARKUP_PHRASEBOOK_H
#define SAYSO_CORE_MARKUP_PHRASEBOOK_H

#include "core/markup/cldr_formats.h"
#include "core/pack/pack.h"

typedef struct phrasebook {
    buf own;       /* the caller's rows, which go first */
    slice builtin; /* the language's */
    const cldr_formats *formats;
} phrasebook;

/* The book starts as zeros. Close it whether or not this succeeds. */
sayso_status phrasebook_open(phrasebook *book, const sayso_options *options, const pack *grammar,
                             sayso_error *error);
void phrasebook_close(phrasebook *book);

/* The phrase of the row that has this key and lists this value, or else of the one that has the key
 * alone. If the language has neither, it is signs that any grammar reads, or else `at` is NULL. */
slice phrase_for(const phrasebook *book, const char *key, slice value);

static inline slice phrase_of(const phrasebook *book, const char *key)
{
    return phrase_for(book, key, (slice){0});
}

/* The end of `text` holds some arguments, which start at these offsets. They give way to a space
 * and the phrase, in which {1} stands for the first. */
void phrase_fill(buf *text, slice phrase, const size_t *starts, size_t n_arguments);

/* Adds a space and the phrase, with one argument. */
void phrase_add(buf *text, slice phrase, slice argument);

#endif
