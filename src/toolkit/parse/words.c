/* The first layer: cutting a line into the longest phrases and values that the lexicon knows. */
#include <utf8proc.h>

#include "core/text/unicode.h"
#include "toolkit/parse/parser.h"

typedef enum kind { KIND_GAP, KIND_LETTER, KIND_MARK, KIND_DIGIT, KIND_UNSPACED, KIND_SIGN } kind;

/* Punctuation is a gap, unless it is a word of its own, as % is. */
static kind kind_of(int32_t c)
{
    utf8proc_category_t category = utf8proc_category(c);
    if (category >= UTF8PROC_CATEGORY_MN && category <= UTF8PROC_CATEGORY_ME)
        return KIND_MARK;
    if (category >= UTF8PROC_CATEGORY_ND && category <= UTF8PROC_CATEGORY_NO)
        return KIND_DIGIT;
    if (category <= UTF8PROC_CATEGORY_LO)
        return unicode_is_unspaced(c) ? KIND_UNSPACED : KIND_LETTER;
    if (category >= UTF8PROC_CATEGORY_SM && category <= UTF8PROC_CATEGORY_SO)
        return KIND_SIGN;
    return c == 0xFF05 || (c > 0 && c < 0x80 && strchr("%#&*/@\\", c)) ? KIND_SIGN : KIND_GAP;
}

static kind kind_at(slice line, size_t pos)
{
    return pos < line.len ? kind_of(utf8_next(line.at, &pos)) : KIND_GAP;
}

static kind kind_before(slice line, size_t pos)
{
    return pos ? kind_of(utf8_previous(line.at, &pos)) : KIND_GAP;
}

/* Whether the character at pos holds "don't", "example.com" or "3.5" together. */
static bool is_joint(slice line, size_t pos)
{
    size_t next = pos;
    int32_t c = utf8_next(line.at, &next);
    kind before = kind_before(line, pos);
    if (before == KIND_DIGIT)
        return (c == '.' || c == ',' || c == ':') && kind_at(line, next) == KIND_DIGIT;
    return before == KIND_LETTER && (c == '.' || c == '\'' || c == 0x2019) &&
           kind_at(line, next) == KIND_LETTER;
}

/* "25min" may be cut after its digits, but "mp3" is one word. */
bool parser_is_boundary(slice line, size_t pos)
{
    if (!pos || pos == line.len)
        return true;
    kind before = kind_before(line, pos);
    kind after = kind_at(line, pos);
    if (after == KIND_MARK || (before == KIND_DIGIT && after == KIND_DIGIT) ||
        ((before == KIND_LETTER || before == KIND_MARK) &&
         (after == KIND_LETTER || after == KIND_DIGIT)))
        return false;
    size_t previous = pos;
    utf8_previous(line.at, &previous);
    return !is_joint(line, pos) && !is_joint(line, previous);
}

/* The minus of "-5" and the point of ".5" must not be passed over as punctuation. */
static bool is_gap_at(slice line, size_t pos)
{
    size_t next = pos;
    int32_t c = utf8_next(line.at, &next);
    bool may_start_number = c == '.' || utf8proc_category(c) == UTF8PROC_CATEGORY_PD;
    return kind_of(c) == KIND_GAP && !(may_start_number && kind_at(line, next) == KIND_DIGIT);
}

static size_t next_boundary(slice line, size_t pos)
{
    if (kind_at(line, pos) == KIND_GAP && !is_gap_at(line, pos))
        utf8_next(line.at, &pos);
    do
        utf8_next(line.at, &pos);
    while (!parser_is_boundary(line, pos));
    return pos;
}

void parser_offer(parser *p, parse_unit *unit, size_t end, uint32_t symbol, slice value)
{
    if (end < unit->end)
        return;
    if (end > unit->end) {
        p->meanings.n = unit->first_meaning;
        unit->can_be_ignored = false;
        unit->end = end;
    }
    bool is_new = symbol != PARSE_NONE;
    for (size_t i = unit->first_meaning; i < p->meanings.n; i++)
        is_new &= p->meanings.at[i].symbol != symbol;
    if (is_new)
        p->failed |= !VEC_PUSH(p->meanings, (parse_meaning){symbol, parser_keep(p, value), 0, 0});
    unit->can_be_ignored |= symbol == PARSE_NONE;
    unit->n_meanings = p->meanings.n - unit->first_meaning;
}

static void offer_phrases(parser *p, parse_unit *unit)
{
    const parse_lexicon *lex = p->lex;
    uint32_t node = lex->layers[0].root;
    size_t pos = unit->start;
    while (pos < p->line.len && parse_follow(lex, &node, parse_next_letter(p->line, &pos))) {
        uint32_t i = lex->endings.at[node];
        if (i == PARSE_NONE || !parser_is_boundary(p->line, pos))
            continue;
        for (; i != PARSE_NONE; i = lex->wordings.at[i].next) {
            const parse_wording *w = &lex->wordings.at[i];
            parser_offer(p, unit, pos, w->symbol,
                         w->value == PARSE_NONE ? (slice){"", 0} : parse_string(lex, w->value));
        }
    }
}

/* Unknown characters with nothing between them are one word, in Chinese too. */
static void add_unknown(parser *p, parse_unit unit)
{
    if (p->units.n) {
        parse_unit *last = &p->units.at[p->units.n - 1];
        if (!last->n_meanings && !last->can_be_ignored && last->end == unit.start) {
            last->end = unit.end;
            return;
        }
    }
    p->failed |= !VEC_PUSH(p->units, unit);
}

sayso_status parser_cut_words(parser *p, sayso_error *error)
{
    for (size_t pos = 0; pos < p->line.len && !p->failed;) {
        parse_unit unit = {.start = pos, .end = pos, .first_meaning = p->meanings.n};
        bool is_gap = is_gap_at(p->line, pos);
        if (!parse_is_space(utf8_next(p->line.at, &(size_t){pos})))
            offer_phrases(p, &unit);
        sayso_status status =
            is_gap || !p->lex->lang ? SAYSO_OK : parser_offer_values(p, &unit, error);
        if (status != SAYSO_OK)
            return status;
        if (unit.end > pos) {
            p->failed |= !VEC_PUSH(p->units, unit);
        } else if (is_gap) {
            utf8_next(p->line.at, &unit.end);
        } else {
            unit.end = next_boundary(p->line, pos);
            add_unknown(p, unit);
        }
        pos = unit.end;
    }
    return SAYSO_OK;
}
