/* Each word has one slot, which the next word with that hash takes over. */
#include "core/rules/word_memo.h"

#include "core/text/memory.h"

enum { N_WORDS = 256, MAX_WORD_BYTES = 34 };

struct remembered_word {
    pack_range readings;
    uint32_t dictionary;
    bool is_beside_letter;
    uint8_t len; /* 0 in an unused one */
    char bytes[MAX_WORD_BYTES];
};

pack_range word_memo_readings(word_memo *memo, const pack *p, const pack_lookup *lookup, slice text,
                              size_t start, size_t end)
{
    const pack_dictionary *d = &p->dictionaries[lookup->dictionary];
    slice word = {text.at + start, end - start};
    if (memo->header != p->header) {
        mem_free(memo->words);
        memo->words = mem_new(N_WORDS, sizeof *memo->words);
        memo->header = memo->words ? p->header : NULL;
    }
    if (!memo->words || !word.len || word.len > MAX_WORD_BYTES)
        return dictionary_readings(p, d, text, start, end);
    bool is_beside_letter =
        (pack_flags_before(p, text, start) | pack_flags_at(p, text, end)) & PACK_CHAR_LETTER;
    struct remembered_word *slot = &memo->words[(slice_hash(word) + lookup->dictionary) % N_WORDS];
    if (slot->dictionary != lookup->dictionary || slot->is_beside_letter != is_beside_letter ||
        !slice_equals((slice){slot->bytes, slot->len}, word)) {
        slot->readings = dictionary_readings(p, d, text, start, end);
        slot->dictionary = lookup->dictionary;
        slot->is_beside_letter = is_beside_letter;
        slot->len = (uint8_t)word.len;
        memcpy(slot->bytes, word.at, word.len);
    }
    return slot->readings;
}

void word_memo_free(word_memo *memo)
{
    mem_free(memo->words);
    *memo = (word_memo){0};
}
