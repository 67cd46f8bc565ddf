/* Which of the reference's numbers, amounts and dates were heard wholly right. */
#include <inttypes.h>

#include "core/text/error.h"
#include "toolkit/score/scorer.h"

static sayso_status learn_words(sayso_scorer *s, slice number, sayso_error *error)
{
    sayso_status status = scorer_expand(s, (utterance){.text = number}, &s->ref, error);
    for (size_t i = 0; status == SAYSO_OK && i < s->ref.path.n; i++) {
        slice word = scorer_word(s, s->ref.arcs.at[s->ref.path.at[i]].word);
        key_set_add(&s->number_words, word.at, word.len);
    }
    return status;
}

sayso_status entities_open(sayso_scorer *s, sayso_error *error)
{
    if (!s->lang)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the metric \"entities\" needs fair scoring with readings, in a language "
                         "that has a grammar");
    buf number = {0};
    sayso_status status = learn_words(s, slice_of("-0.5"), error);
    for (uint64_t n = 0; n <= 1000000000000 && status == SAYSO_OK; n = n < 100 ? n + 1 : n * 10) {
        buf_clear(&number);
        buf_printf(&number, "%" PRIu64, n);
        status = number.failed ? error_memory(error) : learn_words(s, buf_slice(&number), error);
    }
    buf_free(&number);
    return status == SAYSO_OK && s->number_words.failed ? error_memory(error) : status;
}

/* A number word that is added beside a number changes it: "five hundred" for 5. */
static bool adds_number(const sayso_scorer *s, const word_edit *e)
{
    return e->kind == SAYSO_EDIT_INSERTION &&
           key_set_find(&s->number_words, scorer_word(s, e->hyp), &(uint32_t){0});
}

void entities_count(sayso_scorer *s, sayso_counts *out)
{
    const word_edits *edits = &s->aligner.edits;
    for (size_t i = 0; i < edits->n; i++) {
        const word_edit *e = &edits->at[i];
        if (e->ref_span && (e->kind != SAYSO_EDIT_MATCH || (i && adds_number(s, e - 1)) ||
                            (i + 1 < edits->n && adds_number(s, e + 1))))
            s->ref.spans.at[e->ref_span - 1].is_wrong = true;
    }
    VEC_EACH (span, s->ref.spans) {
        span->is_entity = span->has_digit && s->ref.tokens.at[span->token].if_unsaid == AS_READINGS;
        out->n[COUNT_ENTITIES] += span->is_entity;
        out->n[COUNT_RIGHT_ENTITIES] += span->is_entity && !span->is_wrong;
    }
}
