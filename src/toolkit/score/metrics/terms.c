/* Finding the user's key terms along an alignment. A term is found in any of its readings and
 * spellings, so "COVID-19" is also "covid nineteen". */
#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/formats/record.h"
#include "toolkit/score/scorer.h"

static void add_form(term_list *t, slice form, uint32_t term)
{
    uint32_t *known = KEY_MAP_AT(t->forms, form);
    if (known && !*known)
        *known = term;
}

/* s->phrase holds the keys of a way to `node`. Each start of a form is listed too, with no term. */
static void add_forms(/* NOLINT(misc-no-recursion) */ sayso_scorer *s, uint32_t node,
                      size_t *n_steps)
{
    term_list *t = &s->terms;
    size_t len = s->phrase.len;
    if (len)
        add_form(t, buf_slice(&s->phrase), node == s->ref.last_node ? key_set_size(&t->names) : 0);
    if (len && node == s->ref.last_node) {
        /* Words that the alignment joined have the key of the one word. */
        buf_clear(&s->pair);
        for (size_t i = 0; i < len; i++)
            buf_add(&s->pair, &s->phrase.at[i], s->phrase.at[i] != ' ');
        add_form(t, buf_slice(&s->pair), key_set_size(&t->names));
        s->words.failed |= s->pair.failed;
    }
    GRAPH_EACH (arc, &s->ref, node) {
        slice key = scorer_word(s, arc->key);
        if (++*n_steps > LIMIT_PHRASE_STEPS)
            return;
        s->phrase.len = len;
        buf_add(&s->phrase, " ", len && key.len);
        buf_add(&s->phrase, key.at, key.len);
        add_forms(s, arc->to, n_steps);
    }
}

static sayso_status add_term(sayso_scorer *s, slice term, sayso_error *error)
{
    term_list *t = &s->terms;
    if (key_set_find(&t->names, term, &(uint32_t){0}))
        return SAYSO_OK;
    key_set_add(&t->names, term.at, term.len);
    t->checksum = t->checksum * 31 + slice_hash(term);
    sayso_status status = scorer_expand(s, (utterance){.text = term}, &s->ref, error);
    buf_clear(&s->phrase);
    if (status == SAYSO_OK)
        add_forms(s, 0, &(size_t){0});
    return status == SAYSO_OK &&
                   (t->names.failed || t->forms.keys.failed || s->phrase.failed || s->words.failed)
               ? error_memory(error)
               : status;
}

sayso_status terms_read(sayso_scorer *s, const char *path, sayso_error *error)
{
    sayso_reader *file;
    slice line;
    sayso_status status = sayso_reader_open(path, NULL, &file, error);
    for (size_t number = 1;
         status == SAYSO_OK &&
         (status = sayso_reader_next(file, &line.at, &line.len, error)) == SAYSO_OK && line.at;
         number++) {
        line = record_trim(line);
        if (line.len > LIMIT_WORD_BYTES)
            status = error_set(error, SAYSO_ERROR_LIMIT,
                               "%s:%zu: the term is longer than %d bytes; put one on each line",
                               path, number, LIMIT_WORD_BYTES);
        else if (line.len && *line.at != '#')
            status = add_term(s, line, error);
    }
    sayso_reader_free(file);
    if (status == SAYSO_OK && !key_set_size(&s->terms.names))
        return error_set(error, SAYSO_ERROR_FORMAT, "%s has no terms", path);
    return status;
}

static slice key_of(const sayso_scorer *s, const word_edit *e, bool of_hyp)
{
    uint32_t word = of_hyp ? e->hyp : e->ref;
    if (word == NO_WORD || s->infos.at[word].key != NO_WORD)
        return scorer_word(s, word == NO_WORD ? word : s->infos.at[word].key);
    return scorer_word(s, of_hyp ? s->hyp.arcs.at[e->hyp_arc].key : s->ref.arcs.at[e->ref_arc].key);
}

/* The longest term that starts at an edit, as its number and 1; or 0. *end is the edit after it. */
static uint32_t term_at(sayso_scorer *s, size_t start, bool of_hyp, size_t *end)
{
    const word_edits *edits = &s->aligner.edits;
    uint32_t term = 0;
    buf_clear(&s->phrase);
    *end = start + 1;
    for (size_t i = start; i < edits->n; i++) {
        slice key = key_of(s, &edits->at[i], of_hyp);
        if (!key.len && i > start)
            continue;
        buf_add(&s->phrase, " ", i > start);
        buf_add(&s->phrase, key.at, key.len);
        const uint32_t *form = KEY_MAP_FIND(s->terms.forms, buf_slice(&s->phrase));
        if (!form)
            break;
        term = *form ? *form : term;
        *end = *form ? i + 1 : *end;
    }
    s->words.failed |= s->phrase.failed;
    return term;
}

bool terms_count(sayso_scorer *s, sayso_counts *out)
{
    const word_edits *edits = &s->aligner.edits;
    s->terms.sightings.n = 0;
    for (int of_hyp = 0; of_hyp < 2; of_hyp++) {
        for (size_t start = 0, end; start < edits->n; start = end) {
            uint32_t term = term_at(s, start, of_hyp, &end);
            bool is_right = true;
            for (size_t i = start; i < end; i++)
                is_right &= edits->at[i].kind == SAYSO_EDIT_MATCH;
            if (!term || (of_hyp && is_right))
                continue;
            term_sighting seen = {term - 1, of_hyp     ? TERM_INVENTED
                                            : is_right ? TERM_FOUND
                                                       : TERM_MISSED};
            out->n[COUNT_TERMS] += !of_hyp;
            out->n[COUNT_TERMS_HEARD] += seen.outcome != TERM_MISSED;
            out->n[COUNT_TERMS_FOUND] += seen.outcome == TERM_FOUND;
            s->words.failed |= !VEC_PUSH(s->terms.sightings, seen);
        }
    }
    return !s->words.failed;
}

void terms_free(term_list *t)
{
    key_set_free(&t->names);
    KEY_MAP_FREE(t->forms);
    VEC_FREE(t->sightings);
}
