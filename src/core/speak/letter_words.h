/* A spelled letter that is also a word, as the English A is. A voice takes it for the word, so
 * "F A A" comes out as "eff uh uh", unless something shows that it is a letter.
 *
 * A grammar names such letters by respelling them in the style letters=respelled. In the style
 * letters=joined they are tied to their neighbours: "A-M", "A-twelve", "F.A.A". */
#ifndef SAYSO_CORE_SPEAK_LETTER_WORDS_H
#define SAYSO_CORE_SPEAK_LETTER_WORDS_H

#include "core/speak/classify.h"

/* One thread's working memory, zeros at first. */
typedef struct letter_marker {
    const pack_info *asked_of; /* the grammar that the two sets are about */
    uint32_t asked, are_words; /* a bit for each of A to Z */
    language respelling;
    classifier classifier;
    buf marked;
} letter_marker;

/* Changes *words, a span's reading, as the language's style asks. It is then borrowed until the
 * next call. */
sayso_status letters_mark(letter_marker *m, const language *lang, slice *words, sayso_error *error);

void letter_marker_free(letter_marker *m);

#endif
