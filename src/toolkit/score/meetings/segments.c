/* Giving each segment of the reference the words that a system heard in it. Times decide where they
 * can. Where speakers overlap, or only a stretch of words has times, the words themselves do. */
#include <math.h>
#include <stdlib.h>

#include "core/text/error.h"
#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/evaluation.h"
#include "toolkit/score/meetings/deal.h"

/* How far two people's marks for one moment may differ. */
static const double SLACK_SECONDS = 1;

typedef struct heard_word {
    const timed_row *source;
    stretch text;
    double middle;
    uint32_t segment; /* in the channel */
} heard_word;

/* One channel of one recording at a time. */
typedef struct pairing {
    sayso_scorer *scorer;
    const transcript *ref;
    transcript *hyp;
    transcript_row *rows;
    const timed_row *segments;
    uint32_t n_segments;
    VEC(heard_word) words;
    lane lanes[DEAL_LANES];
    size_t n_lanes;
    dealt_words dealt;
} pairing;

static bool is_ignored(const timed_row *segment)
{
    return segment->row == SIZE_MAX;
}

static bool have_same_times(const timed_row *a, const timed_row *b)
{
    return !transcript_compare_places(a, b) && a->start == b->start && a->end == b->end;
}

/* Pairs the segments as they are, if the system was given the reference's own. */
static bool pair_twins(pairing *p)
{
    const timed_row *all = p->ref->times.at;
    size_t n = p->ref->times.n;
    size_t i = 0;
    VEC_EACH (heard, p->hyp->times) {
        while (i < n && !have_same_times(&all[i], heard))
            i++;
        if (i == n)
            return false;
        bool is_shared = (i && have_same_times(&all[i - 1], heard)) ||
                         (i + 1 < n && have_same_times(&all[i + 1], heard));
        if (is_shared && !slice_equals(transcript_text(p->ref, all[i].speaker),
                                       transcript_text(p->hyp, heard->speaker)))
            return false;
        if (!is_ignored(&all[i]))
            p->rows[all[i].row] = (transcript_row){.text = heard->text, .line = heard->line};
        i++;
    }
    return true;
}

/* A word's time is its share of its segment's. A choice in braces is one word. */
static bool add_words(pairing *p, const timed_row *source)
{
    slice text = transcript_text(p->hyp, source->text);
    if (p->hyp->kind == TRANSCRIPT_WORDS)
        return VEC_PUSH(p->words,
                        (heard_word){source, source->text, (source->start + source->end) / 2, 0});
    for (slice rest = text, word; !is_ignored(source) && spaces_next_word(&rest, &word);) {
        size_t start = (size_t)(word.at - text.at);
        int depth = p->hyp->has_choices && *word.at == '{';
        for (depth -= depth && word.at[word.len - 1] == '}';
             depth && spaces_next_word(&rest, &word);)
            depth += (*word.at == '{') - (word.at[word.len - 1] == '}');
        size_t end = (size_t)(word.at - text.at) + word.len;
        double part = (double)(start + end) / 2 / (double)text.len;
        heard_word added = {source,
                            {source->text.start + start, end - start},
                            source->start + part * (source->end - source->start),
                            0};
        if (!VEC_PUSH(p->words, added))
            return false;
    }
    return true;
}

static int by_middle(const void *left, const void *right)
{
    const heard_word *a = left;
    const heard_word *b = right;
    return a->middle != b->middle
               ? (a->middle > b->middle) - (a->middle < b->middle)
               : (a->text.start > b->text.start) - (a->text.start < b->text.start);
}

/* As in sclite, a word goes to the first segment that ends after its middle, or else to the last.
 */
static void place_by_time(pairing *p)
{
    uint32_t segment = 0;
    VEC_EACH (word, p->words) {
        while (segment + 1 < p->n_segments && word->middle >= p->segments[segment].end)
            segment++;
        word->segment = segment;
    }
}

static uint32_t key_at(const graph *g, size_t i)
{
    return i < g->path.n ? g->arcs.at[g->path.at[i]].key : NO_WORD;
}

static double end_of(const lane *l)
{
    return l->n ? l->at[l->n - 1].time.end : -INFINITY;
}

/* The first lane that is free, or else the one that will be soonest. */
static lane *lane_for(pairing *p, double start)
{
    lane *soonest = p->lanes;
    for (lane *l = p->lanes; l < p->lanes + DEAL_LANES; l++) {
        if (l == p->lanes + p->n_lanes)
            p->lanes[p->n_lanes++].n = 0;
        if (end_of(l) <= start)
            return l;
        soonest = end_of(l) < end_of(soonest) ? l : soonest;
    }
    return soonest;
}

static sayso_status fill_lanes(pairing *p, uint32_t first, uint32_t end, sayso_error *error)
{
    graph *g = &p->scorer->ref;
    p->n_lanes = 0;
    for (uint32_t i = first; i < end; i++) {
        const timed_row *segment = &p->segments[i];
        if (is_ignored(segment))
            continue;
        sayso_status status =
            scorer_expand(p->scorer, evaluation_text(p->ref, segment->row), g, error);
        if (status != SAYSO_OK)
            return status;
        lane *l = lane_for(p, segment->start);
        for (size_t k = 0; k < g->path.n; k++)
            if (!VEC_PUSH(*l, (lane_word){{segment->start, segment->end}, key_at(g, k), i}))
                return error_memory(error);
    }
    return SAYSO_OK;
}

/* Each stands for the words of its default reading. */
static sayso_status list_heard(pairing *p, size_t first, size_t end, sayso_error *error)
{
    graph *g = &p->scorer->hyp;
    p->dealt.n = 0;
    for (size_t i = first; i < end; i++) {
        const heard_word *word = &p->words.at[i];
        interval time = {word->source->start - SLACK_SECONDS, word->source->end + SLACK_SECONDS};
        utterance u = {.text = transcript_text(p->hyp, word->text),
                       .has_choices = p->hyp->has_choices};
        sayso_status status = scorer_expand(p->scorer, u, g, error);
        if (status != SAYSO_OK)
            return status;
        for (size_t k = 0; !k || k < g->path.n; k++)
            if (!VEC_PUSH(p->dealt,
                          (dealt_word){time, key_at(g, k), (uint32_t)i, NO_SEGMENT, false}))
                return error_memory(error);
    }
    return SAYSO_OK;
}

static double seconds_between(const pairing *p, const heard_word *word, uint32_t segment)
{
    const timed_row *s = &p->segments[segment];
    return fmax(0, fmax(s->start - word->middle, word->middle - s->end));
}

/* An inserted word is an error wherever it goes, unless it completes a reading. So it keeps to its
 * neighbours, either of which may be NULL. */
static void place_insertion(pairing *p, heard_word *word, const dealt_word *const sides[2])
{
    uint32_t by_time = word->segment;
    double nearest = INFINITY;
    for (size_t side = 0; side < 2 && !is_ignored(&p->segments[by_time]); side++) {
        if (!sides[side])
            continue;
        double gap = seconds_between(p, word, sides[side]->segment);
        if (p->words.at[sides[side]->source].source != word->source)
            gap = gap > seconds_between(p, word, by_time) ? INFINITY : gap + 1e9;
        word->segment = gap < nearest ? sides[side]->segment : word->segment;
        nearest = fmin(gap, nearest);
    }
}

static void follow_deal(pairing *p)
{
    const dealt_word *all = p->dealt.at;
    const dealt_word *sides[2] = {0};
    for (size_t i = 0, next = 0, end; i < p->dealt.n; i = end) {
        const dealt_word *best = &all[i];
        for (end = i + 1; end < p->dealt.n && all[end].source == best->source; end++)
            if (best->segment == NO_SEGMENT || all[end].is_match > best->is_match)
                best = &all[end];
        for (next = next > end ? next : end; next < p->dealt.n && all[next].segment == NO_SEGMENT;)
            next++;
        sides[1] = next < p->dealt.n ? &all[next] : NULL;
        if (best->segment == NO_SEGMENT)
            place_insertion(p, &p->words.at[best->source], sides);
        else
            p->words.at[best->source].segment = (sides[0] = best)->segment;
    }
}

/* Where the segments end that are aligned together with this one. */
static uint32_t end_of_group(const pairing *p, uint32_t first)
{
    uint32_t end = first + 1;
    if (p->hyp->kind == TRANSCRIPT_SEGMENTS)
        return p->n_segments;
    for (double latest = p->segments[first].end;
         !is_ignored(&p->segments[first]) && end < p->n_segments && p->segments[end].start < latest;
         end++)
        latest = is_ignored(&p->segments[end]) ? latest : fmax(latest, p->segments[end].end);
    return end;
}

static sayso_status place_by_words(pairing *p, sayso_error *error)
{
    size_t end_word = 0;
    for (uint32_t first = 0, end; first < p->n_segments; first = end) {
        size_t first_word = end_word;
        end = end_of_group(p, first);
        while (end_word < p->words.n && p->words.at[end_word].segment < end)
            end_word++;
        if (end - first < 2 || first_word == end_word)
            continue;
        sayso_status status = fill_lanes(p, first, end, error);
        if (status != SAYSO_OK || (status = list_heard(p, first_word, end_word, error)) != SAYSO_OK)
            return status;
        if (!deal_words(p->lanes, p->n_lanes, &p->dealt))
            return error_memory(error);
        follow_deal(p);
    }
    return SAYSO_OK;
}

static int by_segment(const void *left, const void *right)
{
    const heard_word *a = left;
    const heard_word *b = right;
    return a->segment != b->segment ? (a->segment > b->segment) - (a->segment < b->segment)
                                    : (a->middle > b->middle) - (a->middle < b->middle);
}

static sayso_status pair_channel(pairing *p, const timed_row *heard, const timed_row *end,
                                 sayso_error *error)
{
    p->words.n = 0;
    for (uint32_t i = 0; i < p->n_segments; i++)
        if (!is_ignored(&p->segments[i]))
            p->rows[p->segments[i].row].line = heard->line;
    for (; heard < end; heard++)
        if (!add_words(p, heard))
            return error_memory(error);
    if (!p->words.n)
        return SAYSO_OK;
    if (p->hyp->kind == TRANSCRIPT_SEGMENTS)
        qsort(p->words.at, p->words.n, sizeof *p->words.at, by_middle);
    place_by_time(p);
    sayso_status status = place_by_words(p, error);
    /* Times are done with; what counts now is the order. */
    for (size_t i = 0; i < p->words.n; i++)
        p->words.at[i].middle = (double)i;
    qsort(p->words.at, p->words.n, sizeof *p->words.at, by_segment);
    VEC_EACH (word, p->words)
        if (!is_ignored(&p->segments[word->segment]))
            transcript_append(p->hyp, &p->rows[p->segments[word->segment].row], word->text);
    return status;
}

static sayso_status pair_channels(pairing *p, sayso_error *error)
{
    sayso_status status = SAYSO_OK;
    transcript *hyp = p->hyp;
    size_t first = 0;
    for (size_t i = 0, end; i < hyp->times.n && status == SAYSO_OK; i = end) {
        const timed_row *heard = &hyp->times.at[i];
        end = transcript_end_of_channel(hyp, i);
        if (transcript_find_channel(p->ref, heard, &first)) {
            p->segments = &p->ref->times.at[first];
            p->n_segments = (uint32_t)(transcript_end_of_channel(p->ref, first) - first);
            status = pair_channel(p, heard, hyp->times.at + end, error);
            continue;
        }
        if (!hyp->n_extra)
            hyp->first_extra = is_ignored(heard) ? heard->names[0] : hyp->rows.at[heard->row].id;
        hyp->n_extra += end - i;
    }
    if (status != SAYSO_OK || !hyp->n_extra || hyp->n_extra < hyp->times.n)
        return status;
    slice extra = transcript_text(hyp, hyp->first_extra);
    return error_set(error, SAYSO_ERROR_FORMAT,
                     "%s has none of the recordings and channels of %s, such as \"%.*s\"",
                     p->ref->name.at, hyp->name.at, (int)extra.len, extra.at);
}

/* A meeting's channel is often a mere filler, which each tool chooses for itself. */
static bool has_other_channels(const transcript *ref, const transcript *hyp)
{
    size_t place = 0;
    for (size_t i = 0; i < hyp->times.n; i = transcript_end_of_channel(hyp, i))
        if (transcript_find_channel(ref, &hyp->times.at[i], &place))
            return false;
    return hyp->kind == TRANSCRIPT_SEGMENTS;
}

sayso_status segments_pair(sayso_scorer *s, transcript *ref, transcript *hyp, sayso_error *error)
{
    pairing p = {.scorer = s, .ref = ref, .hyp = hyp};
    scorer_forget(s);
    if (!transcript_sort_times(ref, BY_CHANNEL) || !transcript_sort_times(hyp, BY_CHANNEL) ||
        (has_other_channels(ref, hyp) && (!transcript_sort_times(ref, BY_RECORDING) ||
                                          !transcript_sort_times(hyp, BY_RECORDING))) ||
        !(p.rows = mem_new(ref->rows.n + 1, sizeof *p.rows)))
        return error_memory(error);
    sayso_status status = SAYSO_OK;
    if (hyp->kind == TRANSCRIPT_WORDS || !pair_twins(&p)) {
        memset(p.rows, 0, ref->rows.n * sizeof *p.rows);
        status = pair_channels(&p, error);
    }
    transcript_replace_rows(hyp, p.rows, ref->rows.n);
    VEC_FREE(p.words);
    VEC_FREE(p.dealt);
    for (size_t i = 0; i < DEAL_LANES; i++)
        VEC_FREE(p.lanes[i]);
    return status == SAYSO_OK && hyp->strings.failed ? error_memory(error) : status;
}
