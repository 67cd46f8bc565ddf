/* Dictionaries. Their keys are spelled backwards and sorted, so an ending is a prefix, and the
 * longest one that a word has is found by a search or two. */
#include "core/pack/dictionary.h"

#include <utf8proc.h>

enum { MAX_KEY_BYTES = LIMIT_DICTIONARY_CHARS * PACK_KEY_CHAR_BYTES };

typedef struct key {
    uint8_t bytes[MAX_KEY_BYTES];
    size_t len;
} key;

/* The last entry that does not sort after a key. */
typedef struct nearest {
    size_t len, n_common; /* its length, and how many bytes it shares with the key */
    uint32_t meaning;
} nearest;

static const uint8_t *take_meaning(const uint8_t *at, uint32_t *meaning)
{
    *meaning = 0;
    for (unsigned shift = 0;; shift += 7) {
        *meaning |= (uint32_t)(*at & 0x7F) << shift;
        if (*at++ < 0x80 || shift == 7 * (PACK_MEANING_BYTES - 1))
            return at;
    }
}

/* Compares what an entry adds to the one before it with the same part of a key. */
static bool sorts_after(const uint8_t *entry, const key *k, size_t *n_common)
{
    const uint8_t *own = entry + PACK_ENTRY_BYTES;
    const uint8_t *end = own + entry[PACK_ENTRY_N_OWN];
    size_t n = entry[PACK_ENTRY_N_SHARED];
    while (own < end && n < k->len && *own == k->bytes[n]) {
        own++;
        n++;
    }
    *n_common = n;
    return own < end && (n >= k->len || *own > k->bytes[n]);
}

static nearest find_nearest(const pack *p, const pack_dictionary *d, const key *k)
{
    const uint32_t *block = p->lists + d->blocks.first;
    size_t n_common;
    for (size_t n = d->blocks.n - 1; n > 1; n -= n / 2)
        block += sorts_after(p->entries + block[n / 2], k, &n_common) ? 0 : n / 2;
    nearest found = {0};
    for (const uint8_t *entry = p->entries + block[0]; entry < p->entries + block[1];) {
        n_common = found.n_common;
        if (entry[PACK_ENTRY_N_SHARED] < n_common ||
            (entry[PACK_ENTRY_N_SHARED] == n_common && sorts_after(entry, k, &n_common)))
            break;
        found.len = (size_t)entry[PACK_ENTRY_N_SHARED] + entry[PACK_ENTRY_N_OWN];
        found.n_common = n_common;
        entry = take_meaning(entry + PACK_ENTRY_BYTES + entry[PACK_ENTRY_N_OWN], &found.meaning);
    }
    return found;
}

/* How many characters the first len bytes of a key hold. */
static size_t count_chars(const key *k, size_t len)
{
    size_t n = 0;
    for (size_t i = 0; i < len; n++)
        i += pack_key_char_len(k->bytes[i]);
    return n;
}

/* What the longest known ending of a word says. A word of a compound is one too. */
static pack_range guess(const pack *p, const pack_dictionary *d, key *k, nearest found)
{
    size_t n_chars = count_chars(k, k->len);
    for (size_t whole_len = k->len; found.n_common; found = find_nearest(p, d, k)) {
        k->len = found.n_common;
        if (found.len != found.n_common)
            continue;
        const pack_meaning *meaning = &p->meanings[found.meaning];
        size_t n_known = count_chars(k, k->len);
        if (meaning->as_ending.n && k->len < whole_len)
            return meaning->as_ending;
        if (meaning->as_word.n && d->flags & PACK_DICTIONARY_COMPOUNDS &&
            n_known >= PACK_COMPOUND_LAST_CHARS && n_chars >= n_known + PACK_COMPOUND_FIRST_CHARS)
            return meaning->as_word;
        k->len--;
    }
    return (pack_range){0};
}

pack_range dictionary_readings(const pack *p, const pack_dictionary *d, slice text, size_t start,
                               size_t end)
{
    key k;
    k.len = 0;
    unsigned is_letters = PACK_CHAR_LETTER;
    bool has_capital = false;
    for (size_t pos = end, n = 0; pos > start; n++) {
        if (n == LIMIT_DICTIONARY_CHARS)
            return (pack_range){0};
        int32_t c = pack_fold_char(p, utf8_previous(text.at, &pos));
        int32_t small = c < 0x80 ? c + (c >= 'A' && c <= 'Z') * ('a' - 'A') : utf8proc_tolower(c);
        has_capital = small != c;
        is_letters &= pack_char_flags(p, c);
        k.len += pack_key_char(small, d->page, k.bytes + k.len);
    }
    if (!k.len || (d->flags & PACK_DICTIONARY_CAPITALIZED && !has_capital))
        return (pack_range){0};
    nearest found = find_nearest(p, d, &k);
    if (found.len == k.len && found.n_common == k.len && p->meanings[found.meaning].as_word.n)
        return p->meanings[found.meaning].as_word;
    unsigned beside = pack_flags_before(p, text, start) | pack_flags_at(p, text, end);
    if (!(d->flags & PACK_DICTIONARY_GUESSES) || !is_letters || beside & PACK_CHAR_LETTER)
        return (pack_range){0};
    return guess(p, d, &k, found);
}

bool dictionary_allows(const pack *p, const pack_lookup *lookup, pack_range ops)
{
    feature_set wanted = pack_apply(p, lookup->op, p->info->all_values);
    for (uint32_t i = 0; i < ops.n; i++)
        if (pack_possible(p, pack_apply(p, p->lists[ops.first + i], wanted)))
            return true;
    return false;
}

bool dictionary_matches(const pack *p, const pack_lookup *lookup, slice text, size_t start,
                        size_t end)
{
    const pack_dictionary *d = &p->dictionaries[lookup->dictionary];
    return dictionary_allows(p, lookup, dictionary_readings(p, d, text, start, end));
}

static bool block_is_sound(const pack *p, size_t pos, size_t end)
{
    if (pos >= end || end + PACK_SLACK_BYTES > p->counts[PACK_ENTRIES])
        return false;
    for (size_t last_len = 0; pos < end;) {
        const uint8_t *entry = p->entries + pos;
        uint32_t meaning;
        pos += PACK_ENTRY_BYTES + (size_t)entry[PACK_ENTRY_N_OWN];
        if (pos >= end || entry[PACK_ENTRY_N_SHARED] > last_len)
            return false;
        pos = (size_t)(take_meaning(p->entries + pos, &meaning) - p->entries);
        if (meaning >= p->counts[PACK_MEANINGS])
            return false;
        last_len = (size_t)entry[PACK_ENTRY_N_SHARED] + entry[PACK_ENTRY_N_OWN];
    }
    return pos == end;
}

bool dictionary_is_sound(const pack *p, const pack_dictionary *d)
{
    bool ok = d->blocks.n >= 2 && (uint64_t)d->blocks.first + d->blocks.n <= p->counts[PACK_LISTS];
    for (uint32_t i = 0; ok && i + 1 < d->blocks.n; i++)
        ok = block_is_sound(p, p->lists[d->blocks.first + i], p->lists[d->blocks.first + i + 1]);
    return ok;
}
