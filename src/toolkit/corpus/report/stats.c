/* Counting rows, changes, characters and last-resort tokens. */
#include "toolkit/corpus/report/stats.h"

#include <stdlib.h>

#include "core/text/limit.h"
#include "core/text/utf8.h"
#include "toolkit/corpus/report/sample.h"

enum { MAX_EXAMPLE_BYTES = 160, CONTEXT_BYTES = 24 };

static extent keep_text(stats *s, slice text)
{
    size_t start = s->texts.len;
    slice part = sample_start(text, MAX_EXAMPLE_BYTES);
    buf_add(&s->texts, part.at, part.len);
    buf_add_string(&s->texts, part.len < text.len ? "…" : "");
    return (extent){start, s->texts.len - start};
}

static void count(stats *s, stats_group *group, stats_example place, slice first, slice second)
{
    group->count++;
    if (group->n_examples == STATS_EXAMPLES)
        return;
    for (size_t i = 0; i < group->n_examples; i++)
        if (slice_equals(extent_in(&s->texts, group->examples[i].first), first))
            return;
    place.first = keep_text(s, first);
    place.second = keep_text(s, second);
    group->examples[group->n_examples++] = place;
}

/* The length of the character at one edge of two parts, if it is the same in both and no space. */
static size_t shared_neighbour(const slice texts[2], const slice parts[2], bool is_after)
{
    int32_t found[2];
    size_t len = 0;
    for (size_t side = 0; side < 2; side++) {
        size_t edge = (size_t)(parts[side].at - texts[side].at) + (is_after ? parts[side].len : 0);
        size_t pos = edge;
        if (edge == (is_after ? texts[side].len : 0) ||
            (edge < texts[side].len && utf8_is_trail(texts[side].at[edge])))
            return 0;
        found[side] =
            is_after ? utf8_next(texts[side].at, &pos) : utf8_previous(texts[side].at, &pos);
        len = is_after ? pos - edge : edge - pos;
    }
    return found[0] == found[1] && found[0] != ' ' ? len : 0;
}

/* A repair is often of one invisible character, so it is shown in its word. Both sides get the
 * same context, or the example would show changes that are not this one. */
static void widen_to_word(const slice texts[2], slice parts[2])
{
    for (int is_after = 0; is_after < 2; is_after++) {
        for (size_t n = 0, len;
             n < CONTEXT_BYTES && (len = shared_neighbour(texts, parts, is_after)); n += len) {
            for (size_t side = 0; side < 2; side++) {
                parts[side].at -= is_after ? 0 : len;
                parts[side].len += len;
            }
        }
    }
}

/* Readings are grouped by class, and the changes of clean, fold and scrub by rule. */
static bool count_change(stats *s, const sayso_span *span, stats_example place, slice before,
                         slice after)
{
    bool by_rule = strcmp(span->class_name, "repair") == 0 || strcmp(span->class_name, "fold") == 0;
    const char *name = by_rule && span->rule ? span->rule : span->class_name;
    s->key.len = 0;
    buf_add(&s->key, span->step, strlen(span->step) + 1);
    buf_add_string(&s->key, name);
    uint32_t number = key_set_add(&s->change_keys, s->key.at, s->key.len);
    if (s->key.failed || s->change_keys.failed ||
        (number == s->changes.n &&
         !VEC_PUSH(s->changes, (stats_group){.step = span->step, .name = name})))
        return false;
    slice parts[2] = {sample_part(before, span->in_start, span->in_end),
                      sample_part(after, span->out_start, span->out_end)};
    if (by_rule)
        widen_to_word((slice[]){before, after}, parts);
    count(s, &s->changes.at[number], place, parts[0], parts[1]);
    return true;
}

static int compare_tokens(const void *a, const void *b)
{
    const stats_token *x = a;
    const stats_token *y = b;
    if (x->count != y->count)
        return x->count > y->count ? -1 : 1;
    return x->text.at < y->text.at ? -1 : 1; /* the one seen first */
}

static void sort_tokens(stats *s)
{
    for (uint32_t i = 0; i < s->tokens.n; i++)
        s->tokens.at[i].text = key_set_at(&s->token_keys, i);
    if (s->tokens.n)
        qsort(s->tokens.at, s->tokens.n, sizeof *s->tokens.at, compare_tokens);
}

static void forget_rarer_half(stats *s)
{
    key_set kept = {0};
    sort_tokens(s);
    s->tokens.n /= 2;
    VEC_EACH (token, s->tokens)
        key_set_add(&kept, token->text.at, token->text.len);
    key_set_free(&s->token_keys);
    s->token_keys = kept;
}

static bool count_token(stats *s, slice token)
{
    if (s->tokens.n == LIMIT_COUNTED_TOKENS)
        forget_rarer_half(s);
    uint32_t number = key_set_add(&s->token_keys, token.at, token.len);
    if (s->token_keys.failed || (number == s->tokens.n && !VEC_PUSH(s->tokens, (stats_token){0})))
        return false;
    s->tokens.at[number].count++;
    return true;
}

static bool count_text(stats *s, const batch *b, const batch_row *row, stats_example place)
{
    slice before = extent_in(&b->before, row->before);
    slice after = extent_in(&b->after, row->rejected ? (extent){0} : row->after);
    if (!s->characters && !(s->characters = mem_new(STATS_CODE_POINTS, sizeof *s->characters)))
        return false;
    for (size_t pos = 0; pos < before.len;)
        s->characters[utf8_next(before.at, &pos)].before++;
    for (size_t pos = 0; pos < after.len;)
        s->characters[utf8_next(after.at, &pos)].after++;

    const char *counted_to = before.at;
    for (size_t i = 0; i < row->spans.len; i++) {
        const sayso_span *span = &b->spans.at[row->spans.start + i];
        if (!row->rejected && !count_change(s, span, place, before, after))
            return false;
        if (!(span->flags & SAYSO_SPAN_LAST_RESORT) || before.at + span->in_start < counted_to)
            continue;
        slice token = sample_token(before, span);
        counted_to = token.at + token.len;
        if (!count_token(s, token))
            return false;
    }
    return true;
}

bool stats_add(stats *s, const batch *b, const batch_row *row, bool in_full)
{
    stats_example place = {.file = b->source->layout->name, .line = row->line};
    s->totals.n_rows_in++;
    if (row->rejected) {
        s->totals.n_rejects++;
        count(s, &s->rejects[row->rejected], place,
              row->before.len ? extent_in(&b->before, row->before) : record_trim(row->raw),
              extent_in(&b->details, row->detail));
    } else {
        s->totals.n_rows_out++;
        s->totals.n_rows_changed += row->is_changed;
    }
    return (!in_full || count_text(s, b, row, place)) && !s->texts.failed;
}

static int compare_changes(const void *a, const void *b)
{
    const stats_group *x = a;
    const stats_group *y = b;
    if (x->count != y->count)
        return x->count > y->count ? -1 : 1;
    int order = strcmp(x->step, y->step);
    return order ? order : strcmp(x->name, y->name);
}

void stats_sort(stats *s)
{
    sort_tokens(s);
    if (s->changes.n)
        qsort(s->changes.at, s->changes.n, sizeof *s->changes.at, compare_changes);
}

void stats_free(stats *s)
{
    key_set_free(&s->change_keys);
    key_set_free(&s->token_keys);
    VEC_FREE(s->changes);
    VEC_FREE(s->tokens);
    mem_free(s->characters);
    buf_free(&s->texts);
    buf_free(&s->key);
}
