/* Slots that take a semiotic class. The text is spoken and then written again, so that "25 mins"
 * and "twenty five minutes" meet in one value, in any language that has a grammar. */
#include "core/text/error.h"
#include "toolkit/parse/parser.h"

static void add_piece(parser *p, slice spoken, size_t written_end, bool is_plain)
{
    buf_add(&p->spoken, spoken.at, spoken.len);
    p->failed |= !VEC_PUSH(p->seams, (parse_seam){written_end, p->spoken.len, is_plain});
}

/* How much of a reading is heard first. At most places that shows that no value starts there. */
enum { FIRST_SPOKEN_BYTES = 32 };

static void begin_speaking(parser *p, slice text)
{
    buf_clear(&p->spoken);
    p->seams.n = 0;
    classifier_begin(&p->classifier, p->lex->lang, text, true);
}

static size_t spoken_so_far(const parser *p)
{
    return p->seams.n ? p->seams.at[p->seams.n - 1].written : 0;
}

/* Speaks on, until the text ends or its reading is this long. */
static sayso_status speak_on(parser *p, slice text, size_t wanted_len, sayso_error *error)
{
    for (size_t pos = spoken_so_far(p); pos < text.len && p->spoken.len < wanted_len;) {
        candidate span;
        sayso_status status = classifier_next(&p->classifier, pos, &span, error);
        if (status != SAYSO_OK)
            return status;
        bool is_plain = !span.rule || candidate_is_unchanged(&span);
        size_t plain_end = span.rule && is_plain ? span.end : span.start;
        add_piece(p, (slice){text.at + pos, plain_end - pos}, plain_end, true);
        pos = span.rule ? span.end : text.len;
        if (is_plain)
            continue;
        if (p->spoken.len && p->spoken.at[p->spoken.len - 1] != ' ')
            buf_add_byte(&p->spoken, ' ');
        add_piece(p, span.spoken, pos, false);
        if (pos < text.len && text.at[pos] != ' ')
            buf_add_byte(&p->spoken, ' ');
    }
    return p->failed || p->spoken.failed ? error_memory(error) : SAYSO_OK;
}

static void add_cardinal(parser *p)
{
    VEC_EACH (c, p->classifier.candidates)
        if (!p->spoken.len && !c->start && c->end == p->classifier.shapes.text.len &&
            strcmp(pack_string(&p->lex->lang->pack, c->rule->class_name), "cardinal") == 0)
            buf_add(&p->spoken, c->spoken.at, c->spoken.len);
}

/* Speaks only the number that the text starts with, as an amount if it can be one: 1984 is no year
 * here. The rest stays as it is. */
static sayso_status speak_number(parser *p, slice text, size_t number_len, sayso_error *error)
{
    slice number = {text.at, number_len};
    candidate span;
    language counting = *p->lex->lang;
    counting.preferred_class = slice_of("cardinal");
    begin_speaking(p, number);
    p->classifier.lang = &counting;
    sayso_status status = classifier_next(&p->classifier, 0, &span, error);
    p->classifier.lang = p->lex->lang;
    if (status == SAYSO_OK)
        add_cardinal(p);
    if (status == SAYSO_OK && !p->spoken.len && !p->spoken.failed)
        status = speak_on(p, number, SIZE_MAX, error);
    add_piece(p, (slice){"", 0}, number_len, false);
    slice rest = {text.at + number_len, text.len - number_len};
    if (rest.len && rest.at[0] != ' ' && rest.at[0] != '-')
        buf_add_byte(&p->spoken, ' ');
    add_piece(p, rest, text.len, true);
    return status == SAYSO_OK && (p->failed || p->spoken.failed) ? error_memory(error) : status;
}

/* The place in the text for one in its reading; 0 if that is in the middle of a span. */
static size_t written_end(const parser *p, size_t spoken_end)
{
    VEC_EACH (seam, p->seams)
        if (seam->spoken >= spoken_end)
            return seam->is_plain || seam->spoken == spoken_end
                       ? seam->written - (seam->spoken - spoken_end)
                       : 0;
    return 0;
}

/* Whether the value starts or ends in one of the units, with a digit or a space beside it. */
static bool has_unit(slice value, slice units)
{
    if (!units.len)
        return true;
    for (slice unit; slice_split(&units, ' ', &unit);) {
        if (!unit.len || unit.len >= value.len)
            continue;
        size_t rest = value.len - unit.len;
        if ((memcmp(value.at + rest, unit.at, unit.len) == 0 &&
             strchr(" 0123456789", value.at[rest - 1])) ||
            (memcmp(value.at, unit.at, unit.len) == 0 && strchr(" 0123456789", value.at[unit.len])))
            return true;
    }
    return false;
}

/* Sets *is_open if more of the reading could change what is heard at its start, and *is_heard if
 * some class may be. */
static sayso_status try_hearing(parser *p, bool *is_open, bool *is_heard, sayso_error *error)
{
    hearer *h = &p->hearer;
    hearer_begin(h, p->lex->lang, buf_slice(&p->spoken), false);
    h->open_end = h->words.len;
    *is_open = *is_heard = h->shapes.pending = false;
    VEC_EACH (class, p->lex->classes) {
        heard_span span;
        sayso_status status =
            hearer_expect(h, parse_string(p->lex, class->class_name), &span, error);
        *is_heard |= h->pieces.n > 0;
        if ((*is_open = h->shapes.pending) || status != SAYSO_OK)
            return status;
    }
    return SAYSO_OK;
}

static sayso_status offer_heard(parser *p, parse_unit *unit, sayso_error *error)
{
    const parse_lexicon *lex = p->lex;
    hearer_begin(&p->hearer, lex->lang, buf_slice(&p->spoken), true);
    VEC_EACH (class, lex->classes) {
        heard_span span;
        sayso_status status =
            hearer_expect(&p->hearer, parse_string(lex, class->class_name), &span, error);
        if (status != SAYSO_OK)
            return status;
        size_t len = span.rule ? written_end(p, span.end) : 0;
        if (len && parser_is_boundary(p->line, unit->start + len) &&
            has_unit(span.written, parse_string(lex, class->units)))
            parser_offer(p, unit, unit->start + len, class->symbol, span.written);
    }
    return SAYSO_OK;
}

/* The first few words of the reading nearly always settle which values start it. */
static sayso_status offer_spoken(parser *p, parse_unit *unit, slice text, sayso_error *error)
{
    bool is_open = true, is_heard = true;
    begin_speaking(p, text);
    sayso_status status = speak_on(p, text, FIRST_SPOKEN_BYTES, error);
    if (status == SAYSO_OK && spoken_so_far(p) < text.len)
        status = try_hearing(p, &is_open, &is_heard, error);
    if (status == SAYSO_OK && is_open)
        status = speak_on(p, text, SIZE_MAX, error);
    return status == SAYSO_OK && (is_open || is_heard) ? offer_heard(p, unit, error) : status;
}

/* The end of the digits that start at pos, with their sign and the marks among them; or pos. */
static size_t number_end(const parser *p, size_t pos, size_t limit)
{
    size_t end = pos;
    for (size_t next = pos; next < limit;) {
        bool is_first = next == pos;
        int32_t c = utf8_next(p->line.at, &next);
        if (pack_char_flags(&p->lex->lang->pack, c) & PACK_CHAR_DIGIT)
            end = next;
        else if (c != '.' && c != ',' && !(is_first && (c == '-' || c == 0x2212 || c == '+')))
            break;
    }
    return end;
}

/* Reading ahead at every sign of a long "a/a/a/" would cost hundreds of times its length. Scripts
 * without spaces do have values far inside a token. */
static bool is_deep_in_ascii_token(slice line, size_t pos)
{
    size_t n = 0;
    while (n < pos && n < LIMIT_PARSE_VALUE_BYTES && line.at[pos - n - 1] > ' ' &&
           (unsigned char)line.at[pos - n - 1] < 0x80)
        n++;
    return n == LIMIT_PARSE_VALUE_BYTES;
}

sayso_status parser_offer_values(parser *p, parse_unit *unit, sayso_error *error)
{
    if (is_deep_in_ascii_token(p->line, unit->start))
        return SAYSO_OK;
    size_t end = p->line.len;
    if (end - unit->start > LIMIT_PARSE_VALUE_BYTES)
        end = unit->start + LIMIT_PARSE_VALUE_BYTES;
    while (end < p->line.len && utf8_is_trail(p->line.at[end]))
        end--;
    slice text = {p->line.at + unit->start, end - unit->start};
    sayso_status status = offer_spoken(p, unit, text, error);

    /* To the grammar "25 km" is one span, but the lexicon may want just the number. */
    size_t digits_end = number_end(p, unit->start, end);
    if (status != SAYSO_OK || digits_end == unit->start || digits_end < unit->end)
        return status;
    status = speak_number(p, text, digits_end - unit->start, error);
    if (status == SAYSO_OK)
        status = offer_heard(p, unit, error);
    return status;
}
