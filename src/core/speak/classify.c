/* The classifier: it finds the places where a span may start, and chooses among their candidates.
 */
#include "core/speak/classify.h"

#include "core/speak/candidates.h"
#include "core/text/ascii.h"
#include "core/text/error.h"

void classifier_begin(classifier *c, const language *lang, slice text, bool final)
{
    c->lang = lang;
    c->shapes.pack = &lang->pack;
    c->shapes.text = text;
    c->shapes.final = final;
    c->shapes.failed = false;
    buf_clear(&c->folded_neighbour);
    user_search_begin(&c->user, lang->lexicon, text, final);
}

sayso_status classifier_report(const pack *p, const pack_rule *rule, sayso_status status,
                               sayso_error *error)
{
    if (status == SAYSO_ERROR_MEMORY)
        return error_memory(error);
    return error_set(error, status, "%s: the rule \"%s\" %s", pack_string(p, rule->place),
                     pack_string(p, rule->name),
                     status == SAYSO_ERROR_LIMIT ? "takes too many steps on this text"
                                                 : "has a pattern that PCRE2 refuses");
}

/* Whether a span ends with a dot that, by what follows, ends the sentence too. */
static bool keeps_dot(classifier *c, const candidate *k)
{
    size_t len;
    /* A rule without templates is the user's, whose form may keep the dot itself. */
    if (k->end - k->start < 2 || c->shapes.text.at[k->end - 1] != '.' || !k->rule->keep_dot ||
        (!k->rule->says.n && k->spoken.len && k->spoken.at[k->spoken.len - 1] == '.'))
        return false;
    return shape_is_beside(&c->shapes, k->rule->keep_dot, PACK_RIGHT, k->end, &len);
}

void classifier_choose(classifier *c, candidate *winner)
{
    candidate *best = NULL;
    VEC_EACH (k, c->candidates) {
        if (!best && k->verdict == VERDICT_OUTRANKED)
            best = k;
        else if (best && !best->rival && candidate_rivals(k, best))
            best->rival = k->rule->class_name;
    }
    if (!best)
        return;
    best->verdict = VERDICT_WON;
    best->keeps_dot = keeps_dot(c, best);
    *winner = *best;
}

_Static_assert(LIMIT_INNER_SPAN_BYTES % sizeof(uint64_t) == 0, "it is read eight bytes at a time");

static size_t max_span_at(slice text, size_t pos)
{
    if (pos < LIMIT_INNER_SPAN_BYTES)
        return LIMIT_SPAN_BYTES;
    for (size_t i = sizeof(uint64_t); i <= LIMIT_INNER_SPAN_BYTES; i += sizeof(uint64_t))
        if (ascii_between(ascii_load(text.at + pos - i), 0, ' '))
            return LIMIT_SPAN_BYTES;
    return LIMIT_INNER_SPAN_BYTES;
}

/* In the middle of a run of digits too long for one span, only a last resort goes on. */
static sayso_status classify_at(classifier *c, size_t pos, size_t stop, bool inside_digits,
                                candidate *winner, sayso_error *error)
{
    shape_matcher *m = &c->shapes;
    m->pending = false;
    size_t max_len = max_span_at(m->text, pos);
    if (stop < m->text.len && stop - pos < max_len)
        max_len = stop - pos;
    shape_match(m, pos, max_len, &c->matches);
    if (!c->matches.n || m->pending)
        return SAYSO_OK;
    sayso_status status = candidates_collect(c, pos, inside_digits, error);
    if (status == SAYSO_OK && !m->pending)
        classifier_choose(c, winner);
    return status;
}

static size_t skip_letters(const pack *p, slice text, size_t pos)
{
    for (size_t next = pos; pos < text.len; pos = next)
        if (!(pack_char_flags(p, utf8_next(text.at, &next)) & PACK_CHAR_LETTER))
            break;
    return pos;
}

/* Without spaces every letter is a place where a span may start, but few start any rule. */
static size_t skip_unspaced(const pack *p, slice text, size_t pos)
{
    const uint32_t *row = pack_row(p->moves, p->shapes[p->info->shape].move);
    for (size_t next = pos; pos < text.len; pos = next) {
        unsigned char_class = pack_char_class(p, utf8_next(text.at, &next));
        if (!(p->info->class_flags[char_class] & PACK_CHAR_UNSPACED) ||
            pack_row_move(row, p->columns, char_class))
            break;
    }
    return pos;
}

/* The scanner stops at a word of another script, and need not be asked. */
static size_t skip_plain(const language *lang, slice text, size_t pos, bool ends_line)
{
    if (pos + 1 < text.len) {
        size_t word = pos + (text.at[pos] == ' ');
        if (scan_stops_at(text.at[word]))
            return word;
    }
    return lang->scan(&lang->pack, text, pos, ends_line);
}

sayso_status classifier_next_by_grammar(classifier *c, size_t pos, size_t stop, candidate *winner,
                                        sayso_error *error)
{
    const pack *p = &c->lang->pack;
    slice text = {c->shapes.text.at, stop};
    bool ends_line = c->shapes.final && stop == c->shapes.text.len;
    winner->rule = NULL;
    candidates_clear(c);
    if (pack_flags_before(p, text, pos) & PACK_CHAR_LETTER)
        pos = skip_letters(p, text, pos);
    while ((pos = skip_plain(c->lang, text, pos, ends_line)) < text.len) {
        size_t next = pos;
        unsigned flags = pack_char_flags(p, utf8_next(text.at, &next));
        bool inside_digits =
            flags & PACK_CHAR_DIGIT && pack_flags_before(p, text, pos) & PACK_CHAR_DIGIT;
        sayso_status status = classify_at(c, pos, stop, inside_digits, winner, error);
        if (status != SAYSO_OK || c->shapes.failed)
            return status != SAYSO_OK ? status : error_memory(error);
        if (c->shapes.pending) {
            candidates_clear(c);
            break;
        }
        if (winner->rule)
            return SAYSO_OK;
        pos = flags & PACK_CHAR_LETTER ? skip_letters(p, text, next) : next;
        if (c->candidates.n)
            break;
        if (flags & PACK_CHAR_UNSPACED)
            pos = skip_unspaced(p, text, pos);
    }
    *winner = (candidate){.start = pos, .end = pos};
    return SAYSO_OK;
}

void classifier_free(classifier *c)
{
    shape_matcher_free(&c->shapes);
    VEC_FREE(c->matches);
    VEC_FREE(c->candidates);
    for (size_t i = 0; i < c->stores.n; i++) {
        buf_free(&c->stores.at[i]->folded);
        buf_free(&c->stores.at[i]->said);
        mem_free(c->stores.at[i]);
    }
    VEC_FREE(c->stores);
    field_splitter_free(c->splitter);
    walker_free(&c->walker);
    buf_free(&c->folded_neighbour);
    user_search_free(&c->user);
    if (c->inner)
        classifier_free(c->inner);
    mem_free(c->inner);
}
