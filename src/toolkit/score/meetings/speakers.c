/* cpWER (Watanabe and others, 2020) and tcpWER (von Neumann and others, 2023): all that a speaker
 * says in a recording is one text, and the system's speakers are matched with the reference's so
 * that the errors are fewest. */
#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/score/evaluation.h"

typedef struct speaker {
    buf text;
    VEC(utterance_part) parts;
} speaker;

/* One recording at a time. Those past a side's last speaker say nothing. */
typedef struct meeting {
    speaker sides[2][LIMIT_SPEAKERS];
    size_t n_speakers; /* on the side that has more */
    int64_t errors[LIMIT_SPEAKERS][LIMIT_SPEAKERS];
} meeting;

/* The Hungarian method, with its rows and columns counted from 1. */
typedef struct assignment {
    int64_t row_price[LIMIT_SPEAKERS + 1], column_price[LIMIT_SPEAKERS + 1];
    size_t row_of[LIMIT_SPEAKERS + 1];
} assignment;

static void assign_row(const meeting *m, assignment *a, size_t row)
{
    int64_t slack[LIMIT_SPEAKERS + 1];
    size_t came_from[LIMIT_SPEAKERS + 1] = {0};
    bool is_reached[LIMIT_SPEAKERS + 1] = {0};
    size_t column = 0;
    for (size_t j = 0; j <= LIMIT_SPEAKERS; j++)
        slack[j] = INT64_MAX;
    for (a->row_of[0] = row; a->row_of[column];) {
        size_t i = a->row_of[column];
        size_t next = 0;
        is_reached[column] = true;
        for (size_t j = 1; j <= m->n_speakers; j++) {
            int64_t cost = m->errors[i - 1][j - 1] - a->row_price[i] - a->column_price[j];
            if (!is_reached[j] && cost < slack[j]) {
                slack[j] = cost;
                came_from[j] = column;
            }
            next = !is_reached[j] && slack[j] < slack[next] ? j : next;
        }
        int64_t least = slack[next];
        for (size_t j = 0; j <= m->n_speakers; j++) {
            a->row_price[a->row_of[j]] += is_reached[j] ? least : 0;
            a->column_price[j] -= is_reached[j] ? least : 0;
            slack[j] -= is_reached[j] ? 0 : least;
        }
        column = next;
    }
    for (; column; column = came_from[column])
        a->row_of[column] = a->row_of[came_from[column]];
}

static uint64_t fewest_errors(const meeting *m)
{
    assignment a = {0};
    for (size_t row = 1; row <= m->n_speakers; row++)
        assign_row(m, &a, row);
    return (uint64_t)-a.column_price[0];
}

/* Takes the segments of a recording from *next on. */
static sayso_status gather(meeting *m, size_t side, const transcript *t, const timed_row *recording,
                           size_t *next, sayso_error *error)
{
    size_t n = 0;
    for (const timed_row *last = NULL; *next < t->times.n; ++*next) {
        const timed_row *segment = &t->times.at[*next];
        int order = transcript_compare_recordings(segment, recording);
        if (order > 0)
            break;
        if (order < 0 || segment->row == SIZE_MAX)
            continue;
        if ((!last || transcript_compare_places(last, segment)) && n++ == LIMIT_SPEAKERS)
            return error_set(error, SAYSO_ERROR_LIMIT,
                             "%s:%zu: the recording has more than %d speakers", t->name.at,
                             segment->line, LIMIT_SPEAKERS);
        last = segment;
        speaker *s = &m->sides[side][n - 1];
        buf_add(&s->text, transcript_text(t, segment->text).at, segment->text.len);
        buf_add_byte(&s->text, ' ');
        if (s->text.failed || !VEC_PUSH(s->parts, (utterance_part){segment->text.len + 1,
                                                                   {segment->start, segment->end}}))
            return error_memory(error);
    }
    m->n_speakers = n > m->n_speakers ? n : m->n_speakers;
    return SAYSO_OK;
}

static utterance utterance_of(const speaker *s, const transcript *t)
{
    return (utterance){buf_slice(&s->text), t->has_choices, s->parts.at, s->parts.n};
}

static sayso_status count_recording(sayso_evaluation *e, meeting *m, const transcript *hyp,
                                    metric which, sayso_counts *out, sayso_error *error)
{
    double collar = which == METRIC_TCPWER ? e->scorer->collar : -1;
    out->n[COUNT_MEETING_WORDS] = 0;
    for (size_t i = 0; i < m->n_speakers; i++) {
        sayso_counts counts = {0};
        for (size_t j = 0; j < m->n_speakers; j++) {
            sayso_status status =
                scorer_compare_speakers(e->scorer, utterance_of(&m->sides[0][i], e->transcripts.at),
                                        utterance_of(&m->sides[1][j], hyp), collar, &counts, error);
            if (status != SAYSO_OK)
                return status;
            m->errors[i][j] = (int64_t)counts.n[SAYSO_COUNT_WORD_ERRORS];
        }
        out->n[COUNT_MEETING_WORDS] += counts.n[SAYSO_COUNT_WORDS];
    }
    out->n[metric_shares[which].part] = fewest_errors(m);
    return SAYSO_OK;
}

static void clear(meeting *m)
{
    for (size_t side = 0; side < 2; side++) {
        for (speaker *s = m->sides[side]; s < m->sides[side] + LIMIT_SPEAKERS; s++) {
            buf_free(&s->text);
            VEC_FREE(s->parts);
        }
    }
    m->n_speakers = 0;
}

static sayso_status check(const sayso_evaluation *e, const transcript *t, sayso_error *error)
{
    if (!t->has_speakers)
        return error_set(
            error, SAYSO_ERROR_USAGE,
            "cpwer and tcpwer need speakers' segments, in stm or SegLST, and %s is neither",
            t->name.at);
    if (t->lacks_times && evaluation_has(e, METRIC_TCPWER))
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "tcpwer needs a start_time and an end_time in every segment of %s",
                         t->name.at);
    if (e->n_references > 1)
        return error_set(error, SAYSO_ERROR_USAGE, "cpwer and tcpwer take one reference");
    return SAYSO_OK;
}

sayso_status speakers_count(sayso_evaluation *e, transcript *hyp, system_score *system,
                            sayso_error *error)
{
    transcript *ref = e->transcripts.at;
    sayso_status status = check(e, ref, error);
    if (status != SAYSO_OK || (status = check(e, hyp, error)) != SAYSO_OK)
        return status;
    meeting *m = mem_new(1, sizeof *m);
    if (!m || !transcript_sort_times(ref, BY_SPEAKER) || !transcript_sort_times(hyp, BY_SPEAKER)) {
        mem_free(m);
        return error_memory(error);
    }
    for (size_t next[2] = {0}; next[0] < ref->times.n && status == SAYSO_OK; clear(m)) {
        const timed_row *first = &ref->times.at[next[0]];
        recording_score score = {.name = first->names[0]};
        if ((status = gather(m, 0, ref, first, &next[0], error)) == SAYSO_OK)
            status = gather(m, 1, hyp, first, &next[1], error);
        for (int which = METRIC_CPWER; which <= METRIC_TCPWER && status == SAYSO_OK; which++)
            if (evaluation_has(e, which) &&
                (status = count_recording(e, m, hyp, (metric)which, &score.counts, error)) !=
                    SAYSO_OK)
                evaluation_locate(ref, first->line, error);
        for (int i = COUNT_MEETING_WORDS; i <= COUNT_TCP_ERRORS; i++)
            system->total.n[i] += score.counts.n[i];
        if (status == SAYSO_OK && !VEC_PUSH(system->recordings, score))
            status = error_memory(error);
    }
    mem_free(m);
    return status;
}
