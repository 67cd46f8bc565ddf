/* A beam search over how far each lane has got. The exact table has a side for each speaker, and
 * so is out of reach in a lively meeting. */
#include "toolkit/score/meetings/deal.h"

#include <math.h>

enum {
    BEAM_WIDTH = 64,
    BEAM_MARGIN = 64, /* how far a way may rank behind the best */
    MOST_WAYS = BEAM_WIDTH * (2 * DEAL_LANES + 1),
    SEEN_SLOTS = 4 * BEAM_WIDTH,
    NO_WAY = UINT16_MAX
};

/* How a way came of one in the beam before. */
typedef struct step {
    uint32_t place; /* of the lane's word that was taken */
    uint8_t parent;
    uint8_t lane; /* DEAL_LANES for an insertion */
} step;

typedef struct way {
    uint32_t places[DEAL_LANES]; /* the words of each lane that are behind it */
    int64_t rank;                /* twice its errors, less those words */
    step step;
    uint16_t next; /* of the same rank */
} way;

typedef struct search {
    const lane *lanes;
    size_t n_lanes;
    uint32_t low[DEAL_LANES], high[DEAL_LANES]; /* the words that the one in hand may meet */
    way beam[BEAM_WIDTH], ways[MOST_WAYS];
    size_t n_beam, n_ways;
    VEC(step) steps; /* of each beam in turn */
    VEC(size_t) first_steps;
} search;

static void find_window(search *s, interval time)
{
    for (size_t k = 0; k < s->n_lanes; k++) {
        const lane *l = &s->lanes[k];
        while (s->low[k] < l->n && l->at[s->low[k]].time.end < time.start)
            s->low[k]++;
        while (s->high[k] && l->at[s->high[k] - 1].time.start > time.end)
            s->high[k]--;
        while (s->high[k] < l->n && l->at[s->high[k]].time.start <= time.end)
            s->high[k]++;
    }
}

/* The words that it passes are deleted. */
static void take(search *s, way w, size_t k, uint32_t place, bool is_match)
{
    w.rank += (int64_t)(place - w.places[k]) + (is_match ? -1 : 1);
    w.places[k] = place + 1;
    w.step.lane = (uint8_t)k;
    w.step.place = place;
    s->ways[s->n_ways++] = w;
}

static void branch(search *s, size_t parent, uint32_t key)
{
    way w = s->beam[parent];
    w.step = (step){.parent = (uint8_t)parent, .lane = DEAL_LANES};
    for (size_t k = 0; k < s->n_lanes; k++) {
        if (w.places[k] < s->low[k]) {
            w.rank += s->low[k] - w.places[k];
            w.places[k] = s->low[k];
        }
    }
    for (size_t k = 0; k < s->n_lanes && key != NO_WORD; k++) {
        uint32_t next = w.places[k];
        uint32_t end = next + BEAM_MARGIN < s->high[k] ? next + BEAM_MARGIN : s->high[k];
        uint32_t found = next;
        while (found < end && s->lanes[k].at[found].key != key)
            found++;
        if (found < end)
            take(s, w, k, found, true);
        if (found > next)
            take(s, w, k, next, false);
    }
    w.rank += key == NO_WORD ? 0 : 2;
    s->ways[s->n_ways++] = w;
}

/* Adds a way to the beam, unless one has got to the same places. */
static void keep(search *s, const way *w, uint8_t *seen)
{
    uint64_t hash = 0;
    for (size_t k = 0; k < s->n_lanes; k++)
        hash = (hash + w->places[k]) * 0x9E3779B97F4A7C15U;
    size_t slot = (hash >> 32) % SEEN_SLOTS;
    for (; seen[slot]; slot = (slot + 1) % SEEN_SLOTS)
        if (memcmp(s->beam[seen[slot] - 1].places, w->places, sizeof w->places) == 0)
            return;
    s->steps.at[s->steps.n++] = w->step;
    s->beam[s->n_beam++] = *w;
    seen[slot] = (uint8_t)s->n_beam;
}

static void prune(search *s)
{
    uint16_t of_rank[BEAM_MARGIN];
    uint8_t seen[SEEN_SLOTS] = {0};
    int64_t best = INT64_MAX;
    memset(of_rank, 0xFF, sizeof of_rank);
    for (size_t i = 0; i < s->n_ways; i++)
        best = s->ways[i].rank < best ? s->ways[i].rank : best;
    for (size_t i = s->n_ways; i-- > 0;) {
        int64_t behind = s->ways[i].rank - best;
        if (behind < BEAM_MARGIN) {
            s->ways[i].next = of_rank[behind];
            of_rank[behind] = (uint16_t)i;
        }
    }
    s->n_beam = 0;
    for (size_t behind = 0; behind < BEAM_MARGIN; behind++)
        for (size_t i = of_rank[behind]; i != NO_WAY && s->n_beam < BEAM_WIDTH; i = s->ways[i].next)
            keep(s, &s->ways[i], seen);
    s->n_ways = 0;
}

/* The words that a way has not reached are deleted too. */
static size_t best_at_end(const search *s)
{
    size_t best = 0;
    int64_t lowest = INT64_MAX;
    for (size_t i = 0; i < s->n_beam; i++) {
        int64_t rank = s->beam[i].rank;
        for (size_t k = 0; k < s->n_lanes; k++)
            rank -= s->beam[i].places[k];
        best = rank < lowest ? i : best;
        lowest = rank < lowest ? rank : lowest;
    }
    return best;
}

static void trace_back(const search *s, dealt_words *words)
{
    for (size_t i = words->n, chosen = best_at_end(s); i-- > 0;) {
        step taken = s->steps.at[s->first_steps.at[i] + chosen];
        const lane_word *partner =
            taken.lane < DEAL_LANES ? &s->lanes[taken.lane].at[taken.place] : NULL;
        words->at[i].segment = partner ? partner->segment : NO_SEGMENT;
        words->at[i].is_match = partner && partner->key == words->at[i].key;
        chosen = taken.parent;
    }
}

bool deal_words(const lane *lanes, size_t n_lanes, dealt_words *words)
{
    search *s = mem_new(1, sizeof *s);
    if (!s)
        return false;
    s->lanes = lanes;
    s->n_lanes = n_lanes;
    s->n_beam = 1;
    /* A segment is given up only when no later word can reach it. */
    for (size_t i = words->n; i-- > 1;)
        words->at[i - 1].time.start = fmin(words->at[i - 1].time.start, words->at[i].time.start);
    bool is_done = true;
    for (size_t i = 0; i < words->n; i++) {
        if (!(is_done = VEC_RESERVE(s->steps, s->steps.n + BEAM_WIDTH) &&
                        VEC_PUSH(s->first_steps, s->steps.n)))
            break;
        find_window(s, words->at[i].time);
        for (size_t parent = 0; parent < s->n_beam; parent++)
            branch(s, parent, words->at[i].key);
        prune(s);
    }
    if (is_done)
        trace_back(s, words);
    VEC_FREE(s->steps);
    VEC_FREE(s->first_steps);
    mem_free(s);
    return is_done;
}
