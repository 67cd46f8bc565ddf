/* Finding where an alignment matched texts that differ, and what each equivalence saved there: the
 * errors between the two sides' own words. */
#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/scorer.h"

/* Some tokens of one side. */
typedef struct passage {
    const graph *graph;
    uint32_t first, end;
} passage;

/* Sets *out to the passage as it stands in the text, or with its spans folded too. */
static slice own_words(sayso_scorer *s, passage p, bool folds_spans, buf *out)
{
    buf_clear(out);
    for (uint32_t token = p.first; token < p.end; token++) {
        const graph_token *t = &p.graph->tokens.at[token];
        slice text = t->span ? graph_written(p.graph, &p.graph->spans.at[t->span - 1])
                             : scorer_word(s, t->word);
        if (!t->if_unsaid && !text.len)
            continue;
        buf_add(out, " ", out->len && text.len && *text.at != '\'');
        if (t->span && folds_spans) {
            scorer_normalize(s, text, out);
            continue;
        }
        for (size_t i = 0; i < text.len; i++)
            buf_add_byte(out, (char)((unsigned char)text.at[i] < ' ' ? ' ' : text.at[i]));
    }
    s->words.failed |= out->failed;
    return out->failed ? slice_of("") : buf_slice(out);
}

static void list_words(sayso_scorer *s, passage p, symbols *out)
{
    out->n = 0;
    for (slice rest = own_words(s, p, true, &s->text), word; spaces_next_word(&rest, &word);)
        s->words.failed |= !VEC_PUSH(*out, scorer_number(s, word));
}

static size_t count_saved(sayso_scorer *s, const passage *sides)
{
    distance *d = &s->aligner.distance;
    list_words(s, sides[0], &s->left);
    list_words(s, sides[1], &s->right);
    s->words.failed =
        s->words.failed || !distance_measure(d, &s->left, &s->right, key_set_size(&s->words));
    return s->words.failed ? 0 : d->n_errors;
}

static void forgive(sayso_scorer *s, const passage *sides, pardon p, sayso_counts *counts)
{
    size_t n_saved = count_saved(s, sides);
    if (!n_saved)
        return;
    counts->n[COUNT_FORGIVEN + p.why - 1] += n_saved;
    if (!s->lists_only_errors) {
        p.ref = scorer_number(s, own_words(s, sides[0], false, &s->text));
        p.hyp = scorer_number(s, own_words(s, sides[1], false, &s->text));
        s->words.failed |= !VEC_PUSH(s->pardons, p);
    }
}

/* Takes from the front of a gap the tokens that may be left out for one reason. */
static passage take_unsaid(passage *gap, equivalence why)
{
    passage taken = {gap->graph, gap->first, gap->first};
    while (taken.end < gap->end && gap->graph->tokens.at[taken.end].if_unsaid == why)
        taken.end++;
    gap->first = taken.end;
    return taken;
}

/* The tokens that no edit took: fillers, tags and choices that were not made. */
static void forgive_gaps(sayso_scorer *s, passage *gaps, uint32_t edit, sayso_counts *counts)
{
    while (gaps[0].first < gaps[0].end || gaps[1].first < gaps[1].end) {
        const passage *next = &gaps[gaps[0].first >= gaps[0].end];
        equivalence why = next->graph->tokens.at[next->first].if_unsaid;
        passage sides[] = {take_unsaid(&gaps[0], why), take_unsaid(&gaps[1], why)};
        if (why)
            forgive(s, sides, (pardon){.first_edit = edit, .why = why}, counts);
    }
}

static bool differ_in_accents_only(sayso_scorer *s, const word_edit *edit)
{
    buf *plain = s->scratch;
    for (size_t side = 0; side < 2; side++) {
        buf_clear(&plain[side]);
        equivalents_drop_accents(&s->equivalents, scorer_word(s, side ? edit->hyp : edit->ref),
                                 &plain[side]);
        s->words.failed |= plain[side].failed;
    }
    return slice_equals(buf_slice(&plain[0]), buf_slice(&plain[1]));
}

/* Why some edits that share tokens all match; AS_NOTHING if they do not, or plainly do. */
static equivalence reason_for(sayso_scorer *s, const word_edit *edits, const word_edit *end)
{
    equivalence why = AS_NOTHING;
    bool has_span = false;
    bool has_digit = false;
    for (const word_edit *e = edits; e < end; e++) {
        if (e->kind != SAYSO_EDIT_MATCH || !s->ref.arcs.at || !s->hyp.arcs.at)
            return AS_NOTHING;
        const graph_arc *ref = &s->ref.arcs.at[e->ref_arc];
        const graph_arc *hyp = &s->hyp.arcs.at[e->hyp_arc];
        why = ref->why ? ref->why : hyp->why ? hyp->why : why;
        has_span |= ref->span || hyp->span;
        has_digit |= graph_has_digit(&s->ref, ref->span) || graph_has_digit(&s->hyp, hyp->span);
    }
    if (has_span && (!why || (has_digit && (why == AS_COMPOUNDS || why == AS_ACRONYMS))))
        return AS_READINGS;
    if (why || edits->ref == edits->hyp)
        return why;
    return differ_in_accents_only(s, edits) ? AS_ACCENTS : AS_SPELLINGS;
}

static const graph_arc *arc_of(const passage *sides, size_t side, const word_edit *e)
{
    if ((side ? e->hyp : e->ref) == NO_WORD)
        return NULL;
    return &sides[side].graph->arcs.at[side ? e->hyp_arc : e->ref_arc];
}

/* Whether the next word of either side belongs to a token that the passages already hold. */
static bool goes_on(const word_edits *edits, size_t i, const passage *sides, size_t *next_words)
{
    for (size_t side = 0; side < 2; side++) {
        size_t *next = &next_words[side];
        for (*next = *next > i ? *next : i;
             *next < edits->n && !arc_of(sides, side, &edits->at[*next]);)
            ++*next;
        if (*next < edits->n && arc_of(sides, side, &edits->at[*next])->token < sides[side].end)
            return true;
    }
    return false;
}

bool scorer_count_forgiven(sayso_scorer *s, sayso_counts *counts)
{
    const word_edits *edits = &s->aligner.edits;
    passage sides[] = {{.graph = &s->ref}, {.graph = &s->hyp}};
    size_t next_words[2] = {0};
    for (uint32_t start = 0, end = 0; start <= edits->n; start = end) {
        passage gaps[2];
        for (size_t side = 0; side < 2; side++) {
            const graph_arc *arc = start < edits->n ? arc_of(sides, side, &edits->at[start]) : NULL;
            uint32_t next = arc                ? arc->token
                            : start < edits->n ? sides[side].end
                                               : (uint32_t)sides[side].graph->tokens.n;
            gaps[side] = (passage){sides[side].graph, sides[side].end, next};
            sides[side].first = sides[side].end = next;
        }
        forgive_gaps(s, gaps, start, counts);
        if (start == edits->n)
            break;
        do {
            for (size_t side = 0; side < 2; side++) {
                const graph_arc *arc = arc_of(sides, side, &edits->at[end]);
                if (arc && arc->token + arc->n_tokens > sides[side].end)
                    sides[side].end = arc->token + arc->n_tokens;
            }
        } while (goes_on(edits, ++end, sides, next_words));
        equivalence why = reason_for(s, edits->at + start, edits->at + end);
        if (why)
            forgive(s, sides, (pardon){.first_edit = start, .n_edits = end - start, .why = why},
                    counts);
    }
    return !s->words.failed;
}
