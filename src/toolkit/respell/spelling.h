/* Comparing and reshaping the spellings of a word. */
#ifndef SAYSO_TOOLKIT_RESPELL_SPELLING_H
#define SAYSO_TOOLKIT_RESPELL_SPELLING_H

#include "core/text/limit.h"
#include "toolkit/respell/tally.h"

/* The characters of a word. Those past the limit are left out. */
typedef struct spelled {
    int32_t at[LIMIT_RESPELL_WORD_CHARS];
    size_t n;
} spelled;

/* False if the text is too long. */
bool spelling_decode(slice text, spelled *out);

size_t spelling_distance(const spelled *a, const spelled *b);

/* A hash in which "sooo" and "so" are alike. */
uint64_t spelling_squeezed(slice text);

/* A hash of the last two letters. */
uint64_t spelling_ending(slice text);

/* A hash of what two spellings have after their common start: "n" and "ng" give that of "" and "g".
 */
uint64_t spelling_edit(slice raw, slice standard);

typedef enum letter_case { CASE_LOWER, CASE_CAPITAL, CASE_UPPER, CASE_MIXED } letter_case;

letter_case spelling_case(slice text);

/* Adds lower-case text in another case. CASE_MIXED leaves it as it is. */
void spelling_add_in_case(buf *out, slice lower, letter_case to);

typedef enum change_kind {
    CHANGE_CASE,
    CHANGE_MARKS,
    CHANGE_REPEATS,
    CHANGE_SPLIT,
    CHANGE_MERGE,
    CHANGE_LETTERS,
    CHANGE_WORD,
    N_CHANGE_KINDS
} change_kind;

extern const char *const change_kind_names[N_CHANGE_KINDS];

/* For two spellings in lower case. */
change_kind spelling_change(slice raw, slice standard);

#endif
