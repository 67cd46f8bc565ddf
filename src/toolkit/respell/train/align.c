/* The cheapest alignment, with costs from one round of Viterbi training. */
#include "toolkit/respell/train/align.h"

#include <math.h>
#include <utf8proc.h>

#include "core/text/utf8.h"
#include "toolkit/respell/tokens.h"

/* Costs are in tenths of a nat. */
enum { COST_SWAP = 110, COST_GAP = 100, COST_UNLIKE = 250 };

typedef enum move { MOVE_BOTH, MOVE_RAW, MOVE_STANDARD } move;

static uint64_t link_key(int32_t raw, int32_t standard)
{
    return key_of_three(1, (uint64_t)raw, (uint64_t)standard);
}

static uint32_t cost(const letter_aligner *a, int32_t raw, int32_t standard)
{
    if (raw == standard)
        return 0;
    bool is_gap = raw == NO_LETTER || standard == NO_LETTER;
    if (!is_gap && (raw == ' ' || standard == ' '))
        return COST_UNLIKE;
    uint32_t learned = a->costs.n_keys ? tally_get(&a->costs, link_key(raw, standard)) : 0;
    return learned ? learned : is_gap ? COST_GAP : COST_SWAP;
}

static bool decode(letter_aligner *a, slice text, bool is_raw)
{
    __typeof__(&a->raw) out = is_raw ? &a->raw : &a->standard;
    if (!VEC_RESERVE(*out, text.len + 1))
        return false;
    out->n = 0;
    for (size_t pos = 0; pos < text.len; out->n++) {
        out->at[out->n].raw_at = (uint32_t)pos;
        int32_t c = utf8_next(text.at, &pos);
        out->at[out->n].raw = is_white(c) ? ' ' : utf8proc_tolower(c);
    }
    out->at[out->n] = (letter_link){.raw = NO_LETTER, .raw_at = (uint32_t)text.len};
    return true;
}

/* It works from the ends, so that on a tie letters match early and the extra ones come after. */
static void find_moves(letter_aligner *a)
{
    size_t n = a->raw.n, m = a->standard.n;
    uint32_t *row = a->row.at, *inserts = row + m + 1;
    row[m] = 0;
    for (size_t j = m; j-- > 0;) {
        inserts[j] = cost(a, NO_LETTER, a->standard.at[j].raw);
        row[j] = row[j + 1] + inserts[j];
        a->moves.at[n * (m + 1) + j] = MOVE_STANDARD;
    }
    for (size_t i = n; i-- > 0;) {
        uint8_t *moves = a->moves.at + i * (m + 1);
        uint32_t drop = cost(a, a->raw.at[i].raw, NO_LETTER), diagonal = row[m];
        row[m] += drop;
        moves[m] = MOVE_RAW;
        for (size_t j = m; j-- > 0;) {
            uint32_t best = diagonal + cost(a, a->raw.at[i].raw, a->standard.at[j].raw);
            moves[j] = MOVE_BOTH;
            diagonal = row[j];
            if (row[j] + drop < best) {
                best = row[j] + drop;
                moves[j] = MOVE_RAW;
            }
            if (row[j + 1] + inserts[j] < best) {
                best = row[j + 1] + inserts[j];
                moves[j] = MOVE_STANDARD;
            }
            row[j] = best;
        }
    }
}

void letters_align(letter_aligner *a, slice raw, slice standard)
{
    bool is_same = slice_equals(raw, standard);
    a->links.n = 0;
    if (!decode(a, raw, true) || !decode(a, standard, false) ||
        !VEC_RESERVE(a->links, a->raw.n + a->standard.n) ||
        !VEC_RESERVE(a->row, 2 * a->standard.n + 2) ||
        (!is_same && !VEC_RESERVE(a->moves, (a->raw.n + 1) * (a->standard.n + 1)))) {
        a->failed = true;
        return;
    }
    if (!is_same)
        find_moves(a);
    for (size_t i = 0, j = 0; i < a->raw.n || j < a->standard.n;) {
        move next = is_same ? MOVE_BOTH : a->moves.at[i * (a->standard.n + 1) + j];
        a->links.at[a->links.n++] =
            (letter_link){next == MOVE_STANDARD ? NO_LETTER : a->raw.at[i].raw,
                          next == MOVE_RAW ? NO_LETTER : a->standard.at[j].raw, a->raw.at[i].raw_at,
                          a->standard.at[j].raw_at};
        i += next != MOVE_STANDARD;
        j += next != MOVE_RAW;
    }
}

void letters_count(letter_aligner *a)
{
    VEC_EACH (link, a->links) {
        if (!(*tally_at(&a->counts, link_key(link->raw, link->standard)))++)
            a->failed |= !VEC_PUSH(a->kinds, *link);
        ++*tally_at(&a->counts, key_of(2, (uint64_t)link->raw));
        *tally_at(&a->counts, key_of(2, (uint64_t)NO_LETTER)) += link->raw != NO_LETTER;
    }
}

void letters_learn(letter_aligner *a)
{
    VEC_EACH (link, a->kinds) {
        uint64_t key = link_key(link->raw, link->standard);
        float n = (float)tally_get(&a->counts, key);
        float of = (float)tally_get(&a->counts, key_of(2, (uint64_t)link->raw));
        if (n > 1)
            *tally_at(&a->costs, key) =
                (uint32_t)fminf(COST_GAP, 10 + 10 * logf((of + 5) / (n - 1)));
    }
    a->failed |= a->counts.failed || a->costs.failed;
}

void letter_aligner_free(letter_aligner *a)
{
    VEC_FREE(a->links);
    VEC_FREE(a->raw);
    VEC_FREE(a->standard);
    VEC_FREE(a->moves);
    VEC_FREE(a->row);
    VEC_FREE(a->kinds);
    tally_free(&a->counts);
    tally_free(&a->costs);
}
