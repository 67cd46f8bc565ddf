/* The classifier's outer loop: the user's lexicon first, and the grammar in the text between. */
#include "core/rules/words.h"
#include "core/speak/candidates.h"
#include "core/text/error.h"

/* A replacement such as "ticket $1" may hold digits, which the grammar must still read. */
static sayso_status say_symbols(classifier *c, slice text, buf *out, sayso_error *error)
{
    if (!words_have_symbol(text)) {
        buf_add(out, text.at, text.len);
        return SAYSO_OK;
    }
    if (!c->inner && !(c->inner = mem_new(1, sizeof *c->inner)))
        return error_memory(error);
    classifier_begin(c->inner, c->lang, text, true);
    const pack *p = &c->lang->pack;
    for (candidate span = {0}; span.end < text.len;) {
        size_t copied = span.end;
        sayso_status status = classifier_next_by_grammar(c->inner, copied, text.len, &span, error);
        if (status != SAYSO_OK)
            return status;
        bool is_said = span.rule && words_have_symbol(span.written);
        buf_add(out, text.at + copied, (is_said ? span.start : span.end) - copied);
        if (is_said)
            buf_printf(out, "%s%.*s%s",
                       pack_flags_before(p, buf_slice(out), out->len) & PACK_CHAR_WORD ? " " : "",
                       (int)span.spoken.len, span.spoken.at,
                       pack_flags_at(p, text, span.end) & PACK_CHAR_WORD ? " " : "");
    }
    return SAYSO_OK;
}

/* Adds a row of the lexicon as a candidate, if the match has that many. */
static sayso_status add_reading(classifier *c, const user_match *match, size_t index,
                                sayso_error *error)
{
    static const fields no_fields = {0};
    candidate k = {.rule = user_match_rule(&c->lang->pack, match),
                   .start = match->start,
                   .end = match->end,
                   .verdict = VERDICT_OUTRANKED,
                   .written = {c->shapes.text.at + match->start, match->end - match->start},
                   .fields = &no_fields};
    sayso_status status = user_search_text(&c->user, match, index, &k.spoken, error);
    if (status != SAYSO_OK || !k.spoken.at)
        return status;
    candidate_store *store = candidates_next_store(c);
    if (!store)
        return error_memory(error);
    k.is_verbatim = c->user.is_verbatim;
    if (slice_equals(k.spoken, k.written)) {
        k.spoken = k.written;
    } else if (k.is_verbatim) {
        buf_clear(&store->said);
        buf_add(&store->said, k.spoken.at, k.spoken.len);
        if (store->said.failed)
            return error_memory(error);
        k.spoken = buf_slice(&store->said);
    } else {
        buf_clear(&store->said);
        if ((status = say_symbols(c, k.spoken, &store->said, error)) != SAYSO_OK)
            return status;
        if (store->said.failed)
            return error_memory(error);
        k.spoken = template_tidy(&store->said, 0);
    }
    return candidates_add(c, &k) ? SAYSO_OK : error_memory(error);
}

static sayso_status take_match(classifier *c, const user_match *match, candidate *winner,
                               sayso_error *error)
{
    size_t n_wanted = c->depth >= CLASSIFY_EQUALS ? SIZE_MAX : 1;
    for (size_t i = 0; i < n_wanted && i == c->candidates.n; i++) {
        sayso_status status = add_reading(c, match, i, error);
        if (status != SAYSO_OK)
            return status;
    }
    c->shapes.pending = false;
    classifier_choose(c, winner);
    if (c->shapes.pending)
        *winner = (candidate){.start = match->start, .end = match->start};
    return SAYSO_OK;
}

sayso_status classifier_next(classifier *c, size_t pos, candidate *winner, sayso_error *error)
{
    slice text = c->shapes.text;
    if (!c->lang->lexicon)
        return classifier_next_by_grammar(c, pos, text.len, winner, error);
    user_match match;
    sayso_status status = user_search_next(&c->user, pos, &match, error);
    if (status != SAYSO_OK)
        return status;

    /* Where the lexicon is undecided, the grammar must act as if the text had not yet come. */
    if (match.state == USER_PENDING)
        c->shapes.text.len = match.start;
    status = classifier_next_by_grammar(c, pos, match.start, winner, error);
    c->shapes.text = text;
    if (status != SAYSO_OK || winner->rule || c->candidates.n || winner->start < match.start ||
        match.state != USER_FOUND)
        return status;
    return take_match(c, &match, winner, error);
}
