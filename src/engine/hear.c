/* Finding the spans of spoken text. An index of first words tells which rules to try at a word. */
#include "engine/hear.h"

#include <utf8proc.h>

#include "engine/classify.h"
#include "text/error.h"

static bool is_letter_byte(char byte)
{
    return (unsigned char)byte >= 0x80 || (unsigned)((byte | 0x20) - 'a') < 26;
}

/* Every character keeps its length, so that offsets in the words are offsets in the text. */
static void make_words(const pack *p, slice text, char *words)
{
    for (size_t pos = 0; pos < text.len;) {
        char byte = text.at[pos];
        if ((unsigned char)byte < 0x80) {
            words[pos] = (char)(byte + ((unsigned)(byte - 'A') < 26) * ('a' - 'A'));
            if (byte == '-' && pos && pos + 1 < text.len && is_letter_byte(text.at[pos - 1]) &&
                is_letter_byte(text.at[pos + 1]))
                words[pos] = ' ';
            pos++;
            continue;
        }
        size_t start = pos;
        int32_t c = utf8_next(text.at, &pos);
        utf8proc_uint8_t lower[4];
        if (pack_fold_char(p, c) == ' ')
            memset(words + start, ' ', pos - start);
        else if ((size_t)utf8proc_encode_char(utf8proc_tolower(c), lower) == pos - start)
            memcpy(words + start, lower, pos - start);
        else
            memcpy(words + start, text.at + start, pos - start);
    }
}

void hearer_begin(hearer *h, const language *lang, slice text, bool final)
{
    const pack *p = &lang->pack;
    h->lang = lang;
    h->shapes.pack = p;
    h->shapes.text = text;
    h->shapes.final = final;
    buf_clear(&h->words);
    buf_clear(&h->written);
    h->shapes.failed =
        !buf_reserve(&h->words, text.len) || !VEC_RESERVE(h->needed_at, p->counts[PACK_RULES] + 1);
    if (h->shapes.failed)
        return;
    memset(h->needed_at.at, 0, p->counts[PACK_RULES] * sizeof *h->needed_at.at);
    make_words(p, text, h->words.at);
    h->words.len = text.len;
}

static bool has_needed_word(hearer *h, uint32_t rule, size_t pos)
{
    const pack *p = &h->lang->pack;
    size_t *at = &h->needed_at.at[rule];
    if (!p->rules[rule].needed_word)
        return true;
    if (*at <= pos) {
        const char *word = pack_string(p, p->rules[rule].needed_word);
        const char *found =
            memmem(h->words.at + pos + 1, h->words.len - pos - 1, word, strlen(word));
        *at = found ? (size_t)(found - h->words.at) : SIZE_MAX;
    }
    return *at - pos < LIMIT_REACH_BYTES;
}

/* Whether all that a span at pos could take or look at has arrived. */
static bool is_in_sight(const hearer *h, size_t pos)
{
    size_t left = h->words.len - pos;
    return h->shapes.final || left > LIMIT_SPAN_BYTES + LIMIT_CONTEXT_BYTES ||
           memchr(h->words.at + pos, '\n', left);
}

/* Forgets what was heard at the last place, and returns how far a span at pos may reach. */
static size_t begin_place(hearer *h, size_t pos)
{
    if (!++h->stamp) {
        memset(h->calls, 0, sizeof h->calls);
        h->stamp = 1;
    }
    h->values.n = 0;
    buf_clear(&h->texts);
    walker_begin(&h->walker, &h->lang->pack);
    size_t limit = h->words.len - pos > LIMIT_SPAN_BYTES ? pos + LIMIT_SPAN_BYTES : h->words.len;
    while (limit < h->words.len && utf8_is_trail(h->words.at[limit]))
        limit--;
    return limit;
}

static sayso_status hear_at(hearer *h, size_t pos, uint64_t rules, heard_span *span,
                            sayso_error *error)
{
    const pack *p = &h->lang->pack;
    pack_range order = p->info->write_order;
    size_t limit = 0;
    for (uint32_t base = 0; base < order.n; base += 64) {
        for (uint64_t rest = rules; rest; rest &= rest - 1) {
            uint32_t i = base + (uint32_t)__builtin_ctzll(rest);
            if (i >= order.n)
                break;
            const pack_rule *rule = &p->rules[p->lists[order.first + i]];
            if (!has_needed_word(h, p->lists[order.first + i], pos) ||
                !pack_possible(p, pack_apply(p, rule->writing.style, h->lang->style)))
                continue;
            if (!limit)
                limit = begin_place(h, pos);
            sayso_status status = hear_rule(h, rule, pos, limit, span);
            if (status != SAYSO_OK)
                return classifier_report(p, rule, status, error);
        }
    }
    return SAYSO_OK;
}

static size_t skip_while(const pack *p, slice text, size_t pos, bool in_word)
{
    for (size_t next = pos; pos < text.len; pos = next)
        if (((pack_char_flags(p, utf8_next(text.at, &next)) & PACK_CHAR_WORD) != 0) != in_word)
            break;
    return pos;
}

sayso_status hearer_next(hearer *h, size_t pos, heard_span *span, sayso_error *error)
{
    const pack *p = &h->lang->pack;
    slice words = buf_slice(&h->words);
    if (h->shapes.failed)
        return error_memory(error);
    if (pack_inside_word(p, words, pos))
        pos = skip_while(p, words, pos, true);
    while ((pos = skip_while(p, words, pos, false)) < words.len) {
        size_t end = skip_while(p, words, pos, true);
        uint64_t rules =
            p->info->any_first_word |
            p->first_words[pack_hash_word(words.at + pos, end - pos, PACK_FIRST_WORD_BITS)];
        if ((rules || end == words.len) && !is_in_sight(h, pos))
            break;
        *span = (heard_span){.start = pos, .end = pos};
        sayso_status status = rules ? hear_at(h, pos, rules, span, error) : SAYSO_OK;
        if (status != SAYSO_OK || span->rule)
            return status;
        pos = end;
    }
    *span = (heard_span){.start = pos, .end = pos};
    return SAYSO_OK;
}

void hearer_free(hearer *h)
{
    shape_matcher_free(&h->shapes);
    walker_free(&h->walker);
    buf_free(&h->words);
    VEC_FREE(h->needed_at);
    VEC_FREE(h->values);
    buf_free(&h->texts);
    buf_free(&h->written);
}
