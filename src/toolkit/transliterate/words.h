/* One word, to Latin and from it. Between two Indic scripts a word goes through Latin.
 *
 * ISO 15919 parts letters with a colon where they would be read as one: ka:i is कइ, and kai is कै.
 * Between two consonants that would not, a colon marks the less usual way to join them: a visible
 * virama, or a chillu for a conjunct and the reverse.
 */
#ifndef SAYSO_TOOLKIT_TRANSLITERATE_WORDS_H
#define SAYSO_TOOLKIT_TRANSLITERATE_WORDS_H

#include "toolkit/transliterate/table.h"

enum { ZERO_WIDTH_NON_JOINER = 0x200C, ZERO_WIDTH_JOINER = 0x200D };

/* Adds a word's Latin form. If that is on its way to another script, `common` is the table of
 * LATIN_SCRIPT, so that no colon marks a choice which only this script has; otherwise it is NULL.
 */
void romanize_word(const script_table *t, const script_table *common, slice word, buf *out);

/* Adds a word of lower-case Latin in the table's script. False if it has a letter that the script
 * cannot write; part of it may have been added then. */
bool spell_word(const script_table *t, slice word, bool is_from_script, buf *out);

#endif
