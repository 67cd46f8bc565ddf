/* Cutting a raw text and its standard spelling into units that correspond. */
#include "toolkit/respell/train/lessons.h"

#include "core/text/utf8.h"

/* The sentence that is being built. */
static lesson open_lesson(const lessons *l)
{
    lesson one = {0};
    if (l->all.n) {
        const lesson *last = &l->all.at[l->all.n - 1];
        one.text_start = last->text_start + last->text_len;
        one.first_token = last->first_token + last->n_tokens;
        one.first_unit = last->first_unit + last->n_units;
    }
    one.text_len = l->texts.len - one.text_start;
    one.n_tokens = l->tokens.n - one.first_token;
    one.n_units = l->units.n - one.first_unit;
    return one;
}

static uint32_t number_scratch(lessons *l)
{
    l->failed |= l->scratch.failed;
    uint32_t number = key_set_add(&l->spellings, buf_slice(&l->scratch).at, l->scratch.len);
    l->failed |= l->spellings.failed;
    buf_clear(&l->scratch);
    return number;
}

static void add_with_single_spaces(buf *out, slice text)
{
    bool after_gap = false;
    for (size_t pos = 0; pos < text.len;) {
        int32_t c = utf8_next(text.at, &pos);
        if (!is_white(c) && after_gap && out->len)
            buf_add_byte(out, ' ');
        if (!(after_gap = is_white(c)))
            buf_add_char(out, c);
    }
}

/* Makes a unit of the tokens that have none yet, up to `end`. */
static void add_unit(lessons *l, size_t end, slice standard)
{
    lesson one = open_lesson(l);
    lesson_unit *last = one.n_units ? &l->units.at[l->units.n - 1] : NULL;
    lesson_unit unit = {.first = last ? last->end : 0, .end = (uint32_t)end};
    add_with_single_spaces(&l->scratch, standard);
    bool is_empty = !l->scratch.len;
    unit.standard = number_scratch(l);
    if (is_empty && last && l->tokens.at[one.first_token + end - 1].kind != TOKEN_BLANK) {
        unit.first = last->first;
        unit.standard = last->standard;
        l->units.n--;
    }
    passage_add(&l->scratch, lesson_passage(l, &one), unit.first, unit.end);
    unit.raw = number_scratch(l);
    l->failed |= !VEC_PUSH(l->units, unit);
}

static bool is_match(const letter_link *link)
{
    return link->raw == link->standard;
}

/* Whether the standard text parts where token i starts, and at which of its offsets. The links from
 * `last` to `next` are those of the two tokens' facing letters and of what lies between. */
static bool find_cut(passage p, size_t i, const letter_link *last, const letter_link *next,
                     uint32_t *offset)
{
    if (p.at[i - 1].kind == TOKEN_BLANK) {
        *offset = last[1].standard_at;
        return true;
    }
    bool are_glued_words =
        !passage_gap(p, i) && p.at[i - 1].kind == TOKEN_WORD && p.at[i].kind == TOKEN_WORD;
    for (const letter_link *link = next - 1; !are_glued_words && link > last; link--) {
        if (link->standard == ' ') {
            *offset = link->standard_at;
            return true;
        }
    }
    *offset = next->standard_at;
    if (p.at[i].kind != TOKEN_WORD)
        return is_match(next);
    if (p.at[i - 1].kind == TOKEN_WORD)
        return are_glued_words && (is_match(last) || is_match(next));
    *offset = last[1].standard_at;
    return is_match(last);
}

static void add_units(lessons *l, passage p, size_t n_before, slice standard)
{
    uint32_t done = 0, cut;
    if (p.n > 1)
        letters_align(&l->aligner, p.text, standard);
    l->failed |= l->aligner.failed;
    const letter_link *link = l->aligner.links.at;
    for (size_t i = 1; i < p.n && !l->failed; i++) {
        const letter_link *last = link;
        for (; link->raw == NO_LETTER || link->raw_at < p.at[i].start; link++)
            if (link->raw != NO_LETTER && link->raw_at < p.at[i - 1].end)
                last = link;
        if (find_cut(p, i, last, link, &cut)) {
            add_unit(l, n_before + i, (slice){standard.at + done, cut - done});
            done = cut;
        }
    }
    if (!l->failed)
        add_unit(l, n_before + p.n, (slice){standard.at + done, standard.len - done});
}

void lessons_add_piece(lessons *l, slice raw, slice standard, bool is_token)
{
    lesson one = open_lesson(l);
    passage p = tokenizer_cut(&l->tokenizer, raw, is_token);
    if (!p.n)
        return;
    buf_add(&l->texts, raw.at, raw.len);
    buf_add_byte(&l->texts, ' ');
    for (size_t i = 0; i < p.n; i++) {
        raw_token token = p.at[i];
        token.start += (uint32_t)one.text_len;
        token.end += (uint32_t)one.text_len;
        l->failed |= !VEC_PUSH(l->tokens, token);
    }
    l->failed |= l->texts.failed || l->tokenizer.failed;
    if (!l->failed)
        add_units(l, p, one.n_tokens, standard);
}

void lessons_end_sentence(lessons *l, lesson_source source, uint32_t fold)
{
    lesson one = open_lesson(l);
    one.source = source;
    one.fold = fold;
    l->failed |= l->tokenizer.failed || (one.n_units && !VEC_PUSH(l->all, one));
}

void lessons_free(lessons *l)
{
    VEC_FREE(l->all);
    VEC_FREE(l->tokens);
    VEC_FREE(l->units);
    buf_free(&l->texts);
    buf_free(&l->scratch);
    key_set_free(&l->spellings);
    key_set_free(&l->listed);
    tokenizer_free(&l->tokenizer);
    letter_aligner_free(&l->aligner);
}
