/* The search of quotation.h, outwards from a letter and word by word. */
#include "core/script/quotation.h"

#include <utf8proc.h>

#include "core/text/error.h"
#include "core/text/memory.h"

enum {
    MAX_WORD_BYTES = 64,
    MAX_GAP_BYTES = 6,
    SURE_RUN_BYTES = 160, /* some fifteen words, and none with a letter of the language's own */
    SURE_SIGNS = 2
};
_Static_assert(SURE_RUN_BYTES + MAX_GAP_BYTES + MAX_WORD_BYTES + 8 < LIMIT_CONTEXT_BYTES,
               "a stream keeps what the search looks back on");

static uint32_t find_rule(const script *s, const char *name)
{
    pack_range rules = s->machine->rules;
    for (uint32_t rule = rules.first; rule < rules.first + rules.n; rule++)
        if (strcmp(script_rule_name(s, rule), name) == 0)
            return rule;
    return PACK_NONE;
}

bool quotations_use_rule(const script *parts, uint32_t rule)
{
    return script_rule_is_named(parts, rule, "quotation");
}

sayso_status quotations_open(quotations *q, const script *repairs, const sayso_options *options,
                             sayso_error *error)
{
    uint32_t wish = find_rule(repairs, "keep-quotations");
    if (wish == PACK_NONE || !repairs->is_on[wish])
        return SAYSO_OK;
    sayso_status status = script_open(&q->words, options, SCRIPT_PARTS, error);
    if (status != SAYSO_OK)
        return status;
    q->end_rule = find_rule(&q->words, "quotation-end");
    q->sign_rule = find_rule(&q->words, "quotation-sign");
    if (q->end_rule == PACK_NONE)
        return SAYSO_OK;
    uint32_t n_rules = repairs->pack.counts[SCRIPT_RULES];
    if (!(q->yields = mem_new(n_rules, sizeof *q->yields)))
        return error_memory(error);
    for (uint32_t rule = 0; rule < n_rules; rule++)
        q->yields[rule] = script_rule_is_named(repairs, rule, "letters");
    return SAYSO_OK;
}

void quotations_close(quotations *q)
{
    script_close(&q->words);
    mem_free(q->yields);
}

typedef enum char_kind { IN_WORD, IN_GAP, AT_EDGE } char_kind;

/* An invisible character is in its word: taking it out must not join two runs' words into one. */
static char_kind kind_of(int32_t c)
{
    if (c == ' ' || c == ',' || c == 0x60C)
        return IN_GAP;
    utf8proc_category_t category = utf8proc_category(c);
    bool is_edge = (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_SM) ||
                   c == '\t' || c == '\n' || c == '\r';
    return is_edge ? AT_EDGE : IN_WORD;
}

typedef struct search {
    const quotations *q;
    slice text;
    size_t n_signs, n_bytes;
    bool met_end_of_text;
} search;

/* Passes characters of one kind, and stops once they are more than max_bytes. */
static size_t pass(search *s, size_t from, bool forward, char_kind kind, size_t max_bytes)
{
    size_t pos = from;
    while (pos != (forward ? s->text.len : 0) && (forward ? pos - from : from - pos) <= max_bytes) {
        size_t next = pos;
        int32_t c = forward ? utf8_next(s->text.at, &next) : utf8_previous(s->text.at, &next);
        if (kind_of(c) != kind)
            return pos;
        pos = next;
    }
    s->met_end_of_text |= forward && pos == s->text.len;
    return pos;
}

enum { MAX_WORD_CHARS = 2 * MAX_WORD_BYTES };

/* A word's characters in NFC, and then a line break. Gives their number, or 0 if there is no room.
 */
static size_t decode(slice word, int32_t chars[MAX_WORD_CHARS + 1])
{
    utf8proc_ssize_t n = 0;
    bool has_marks = false;
    for (size_t pos = 0; pos < word.len; n++) {
        chars[n] = utf8_next(word.at, &pos);
        has_marks |= utf8proc_get_property(chars[n])->combining_class != 0;
    }
    if (has_marks) {
        utf8proc_option_t form = UTF8PROC_STABLE | UTF8PROC_COMPOSE;
        n = utf8proc_decompose((const utf8proc_uint8_t *)word.at, (utf8proc_ssize_t)word.len, chars,
                               MAX_WORD_CHARS, form);
        if (n < 0 || n > MAX_WORD_CHARS || (n = utf8proc_normalize_utf32(chars, n, form)) < 0)
            return 0;
    }
    chars[n] = '\n';
    return (size_t)n + 1;
}

/* Counts a word in. False if it cannot be in a quotation. */
static bool take_word(search *s, size_t start, size_t end)
{
    const script *words = &s->q->words;
    if (start == end || end - start > MAX_WORD_BYTES)
        return false;
    int32_t chars[MAX_WORD_CHARS + 1];
    size_t n_chars = decode((slice){s->text.at + start, end - start}, chars);
    if (!n_chars)
        return false;
    size_t n_signs = 0;
    unsigned move = words->machine->start;
    for (size_t at = 0; at < n_chars; at++) {
        unsigned class = script_class(words, chars[at]);
        unsigned from = move;
        move = script_move(words, move, class);
        pack_range rows =
            move & SCRIPT_MOVE_ACCEPTS ? script_endings(words, class) : (pack_range){0};
        for (uint32_t i = 0; i < rows.n; i++) {
            const script_row *row = script_listed_row(words, rows, i);
            if (!script_row_has_state(words, row, from))
                continue;
            if (row->rule == s->q->end_rule)
                return false;
            n_signs += row->rule == s->q->sign_rule;
        }
    }
    s->n_signs += n_signs;
    s->n_bytes += end - start;
    return true;
}

static bool is_sure(const search *s)
{
    return s->n_signs >= SURE_SIGNS || s->n_bytes >= SURE_RUN_BYTES;
}

/* Takes the words on one side of `edge` until the run ends or is known for a quotation. */
static void take_words(search *s, size_t edge, bool forward)
{
    while (!is_sure(s)) {
        size_t near = pass(s, edge, forward, IN_GAP, MAX_GAP_BYTES);
        size_t n_gap_bytes = forward ? near - edge : edge - near;
        if (n_gap_bytes > MAX_GAP_BYTES)
            return;
        edge = pass(s, near, forward, IN_WORD, MAX_WORD_BYTES);
        if (!take_word(s, forward ? near : edge, forward ? edge : near))
            return;
        s->n_bytes += n_gap_bytes;
    }
}

quotation_answer quotations_locate(const quotations *q, slice text, size_t pos, bool final)
{
    search s = {.q = q, .text = text};
    size_t start = pass(&s, pos, false, IN_WORD, MAX_WORD_BYTES);
    size_t end = pass(&s, pos, true, IN_WORD, MAX_WORD_BYTES);
    if (take_word(&s, start, end)) {
        take_words(&s, start, false);
        take_words(&s, end, true);
    }
    if (s.met_end_of_text && !final)
        return QUOTATION_UNKNOWN;
    return is_sure(&s) ? QUOTATION_INSIDE : QUOTATION_OUTSIDE;
}
