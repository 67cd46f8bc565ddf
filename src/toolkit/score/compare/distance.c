/* Myers's bit-parallel edit distance (1999), within a band that widens until it must hold the best
 * path (Ukkonen, 1985). */
#include "toolkit/score/compare/distance.h"

enum { BLOCK_ROWS = 64, FIRST_SLACK = 512 };

/* The rows are a, the columns b. The band holds every path that strays at most `slack` further from
 * the diagonal than it must. */
typedef struct table {
    const uint32_t *a, *b;
    size_t n_rows, n_columns, slack;
} table;

typedef struct block {
    size_t top, n_rows, left, right;
} block;

static size_t excess(size_t a, size_t b)
{
    return a > b ? a - b : 0;
}

static block block_at(const table *t, size_t top)
{
    size_t n_rows = t->n_rows - top < BLOCK_ROWS ? t->n_rows - top : BLOCK_ROWS;
    size_t right = top + n_rows + t->slack + excess(t->n_columns, t->n_rows);
    return (block){top, n_rows, excess(top, t->slack + excess(t->n_rows, t->n_columns)),
                   right < t->n_columns ? right : t->n_columns};
}

/* Turns the block's upper edge, which starts at its left, into its lower one. */
static inline void run_block(distance *d, const table *t, block k, int8_t *edge, uint64_t *slopes)
{
    uint64_t *rows_of = d->rows_of.at;
    uint64_t rises = ~(uint64_t)0;
    uint64_t falls = 0;
    unsigned last = (k.n_rows - 1) % BLOCK_ROWS;
    for (size_t i = 0; i < k.n_rows; i++)
        rows_of[t->a[k.top + i]] |= (uint64_t)1 << i;
    for (size_t j = 0; j < k.right - k.left; j++) {
        uint64_t edge_falls = edge[j] < 0;
        uint64_t edge_rises = edge[j] > 0;
        uint64_t equal = rows_of[t->b[k.left + j]] | edge_falls;
        uint64_t level = (((equal & rises) + rises) ^ rises) | equal | falls;
        uint64_t up = falls | ~(level | rises);
        uint64_t down = rises & level;
        edge[j] = (int8_t)((up >> last & 1) - (down >> last & 1));
        up = up << 1 | edge_rises;
        rises = down << 1 | edge_falls | ~(level | up);
        falls = up & level;
        if (slopes) {
            slopes[2 * j] = rises;
            slopes[2 * j + 1] = falls;
        }
    }
    for (size_t i = 0; i < k.n_rows; i++)
        rows_of[t->a[k.top + i]] = 0;
}

static bool run_band(distance *d, const table *t, bool saves)
{
    size_t column = 0;
    d->n_errors = t->n_rows;
    d->saved.n = 0;
    memset(d->edge.at, 1, t->n_columns);
    for (size_t top = 0; top < t->n_rows; top += BLOCK_ROWS) {
        if (d->is_cancelled)
            return false;
        block k = block_at(t, top);
        for (; column < k.left; column++)
            d->n_errors += d->edge.at[column];
        if (saves) {
            if (!VEC_RESERVE(d->saved, d->saved.n + k.right - k.left + 1))
                return false;
            memcpy(d->saved.at + d->saved.n, d->edge.at + k.left, k.right - k.left);
            d->saved.n += k.right - k.left;
        }
        run_block(d, t, k, d->edge.at + k.left, NULL);
    }
    for (; column < t->n_columns; column++)
        d->n_errors += d->edge.at[column];
    return true;
}

static bool solve(distance *d, table *t, size_t n_symbols, bool saves)
{
    if (!VEC_RESERVE(d->rows_of, n_symbols + 1) || !VEC_RESERVE(d->edge, t->n_columns + 1))
        return false;
    for (; d->rows_of.n < n_symbols; d->rows_of.n++)
        d->rows_of.at[d->rows_of.n] = 0;
    size_t least = excess(t->n_rows, t->n_columns) + excess(t->n_columns, t->n_rows);
    for (t->slack = FIRST_SLACK; run_band(d, t, saves);) {
        size_t enough = (d->n_errors - least) / 2;
        if (enough <= t->slack)
            return true;
        t->slack = enough < 8 * t->slack ? enough : 4 * t->slack;
    }
    return false;
}

/* What the two have in common at either end costs nothing. */
static table trim(const symbols *a, const symbols *b)
{
    table t = {a->at, b->at, a->n, b->n, 0};
    for (; t.n_rows && t.n_columns && *t.a == *t.b; t.n_rows--, t.n_columns--) {
        t.a++;
        t.b++;
    }
    while (t.n_rows && t.n_columns && t.a[t.n_rows - 1] == t.b[t.n_columns - 1]) {
        t.n_rows--;
        t.n_columns--;
    }
    return t;
}

bool distance_measure(distance *d, const symbols *a, const symbols *b, size_t n_symbols)
{
    table t = trim(a, b);
    return solve(d, &t, n_symbols, false);
}

/* Writes the steps backwards from `out`, and gives the first. */
static char *trace_back(distance *d, const table *t, char *out)
{
    size_t i = t->n_rows;
    size_t j = t->n_columns;
    while (i) {
        block k = block_at(t, (i - 1) / BLOCK_ROWS * BLOCK_ROWS);
        d->saved.n -= k.right - k.left;
        run_block(d, t, k, d->saved.at + d->saved.n, d->slopes.at);
        for (; j > k.right; j--)
            *--out = SAYSO_EDIT_INSERTION;
        while (i > k.top) {
            uint64_t row = (uint64_t)1 << (i - 1) % BLOCK_ROWS;
            if (j == k.left || d->slopes.at[2 * (j - 1 - k.left)] & row) {
                *--out = SAYSO_EDIT_DELETION;
                i--;
            } else if (--j > k.left && d->slopes.at[2 * (j - 1 - k.left) + 1] & row) {
                *--out = SAYSO_EDIT_INSERTION;
            } else {
                *--out = t->a[--i] == t->b[j] ? SAYSO_EDIT_MATCH : SAYSO_EDIT_SUBSTITUTION;
            }
        }
    }
    return memset(out - j, SAYSO_EDIT_INSERTION, j);
}

bool distance_align(distance *d, const symbols *a, const symbols *b, size_t n_symbols)
{
    table t = trim(a, b);
    size_t n_before = a->n ? (size_t)(t.a - a->at) : 0;
    size_t n_after = a->n - n_before - t.n_rows;
    buf_clear(&d->steps);
    if (!solve(d, &t, n_symbols, true) || !VEC_RESERVE(d->slopes, 2 * t.n_columns + 1) ||
        !buf_reserve(&d->steps, a->n + b->n + 1))
        return false;
    char *end = d->steps.at + a->n + b->n;
    char *start = trace_back(d, &t, memset(end - n_after, SAYSO_EDIT_MATCH, n_after)) - n_before;
    memset(start, SAYSO_EDIT_MATCH, n_before);
    d->steps.len = (size_t)(end - start);
    memmove(d->steps.at, start, d->steps.len);
    return true;
}

void distance_free(distance *d)
{
    buf_free(&d->steps);
    VEC_FREE(d->rows_of);
    VEC_FREE(d->edge);
    VEC_FREE(d->saved);
    VEC_FREE(d->slopes);
}
