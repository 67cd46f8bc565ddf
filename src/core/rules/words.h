/* What counts as a word of a reading, once case and punctuation are set aside. */
#ifndef SAYSO_CORE_RULES_WORDS_H
#define SAYSO_CORE_RULES_WORDS_H

#include "core/text/buf.h"
#include "core/text/nfc.h"

/* Whether a character is a digit or a symbol, which a voice cannot say as it is. */
bool words_is_symbol(int32_t c);

/* Whether it is a symbol that carries no value, such as an emoji, and that a reader may pass by. */
bool words_is_ornament(int32_t c);

bool words_have_symbol(slice text);
bool words_have_letter(slice text);

/* Whether a reading holds a sign that should have been a word. */
bool words_have_sign(slice text);

/* One thread's working memory, zeros at first. */
typedef struct word_splitter {
    /* For comparing, not for showing: "don't" loses its apostrophe, "ß" is "ss", joiners go. */
    bool is_lossy;
    nfc_unit nfc;
} word_splitter;

/* A lattice_normalizer, whose context is a word_splitter. It adds the text in NFC and lower case,
 * with spaces for its punctuation and around each digit or symbol. */
void words_split(void *splitter, slice text, buf *out);

void word_splitter_free(word_splitter *s);

#endif
