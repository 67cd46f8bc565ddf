/* Composing edit maps into spans. */
#include "core/pipeline/spans.h"

/* Finds offsets, one between each two steps, that correspond to each other and split no edit.
 * cut[i] is in the input of step i. What lies before the cut can be reported and forgotten.
 * An insertion or deletion right at the cut stays after it: edits yet to come may share its
 * offset, and must be mapped with it in place. */
static void find_cut(const edit_map *maps, size_t n_maps, size_t n_settled, size_t *cut)
{
    for (size_t i = 0; i <= n_maps; i++)
        cut[i] = SIZE_MAX;
    if (n_settled == SIZE_MAX)
        return;
    cut[n_maps - 1] = n_settled;
    for (bool moved = true; moved;) {
        moved = false;
        for (size_t i = n_maps - 1; i-- > 0;) {
            size_t floor = edit_map_floor(&maps[i], EDIT_OUT, cut[i + 1]);
            cut[i] = edit_map_offset(&maps[i], EDIT_OUT, floor, true);
            floor = edit_map_offset(&maps[i], EDIT_IN, cut[i], true);
            if (floor < cut[i + 1]) {
                moved = true;
                cut[i + 1] = floor;
                for (size_t j = i + 1; j < n_maps; j++) {
                    cut[j] = edit_map_floor(&maps[j], EDIT_IN, cut[j]);
                    cut[j + 1] = edit_map_offset(&maps[j], EDIT_IN, cut[j], true);
                }
                break;
            }
        }
    }
}

static void map_range(const edit_map *map, edit_side from, size_t *start, size_t *end)
{
    bool empty = *start == *end;
    *start = edit_map_offset(map, from, *start, empty);
    *end = edit_map_offset(map, from, *end, true);
}

static sayso_span to_span(const edit *e, const edit_map *maps, size_t n_maps, size_t step)
{
    sayso_span span = {.in_start = e->start[EDIT_IN],
                       .in_end = e->end[EDIT_IN],
                       .out_start = e->start[EDIT_OUT],
                       .out_end = e->end[EDIT_OUT],
                       .class_name = e->class_name,
                       .rule = e->rule,
                       .flags = e->flags};
    for (size_t i = step; i-- > 0;)
        map_range(&maps[i], EDIT_OUT, &span.in_start, &span.in_end);
    for (size_t i = step + 1; i < n_maps; i++)
        map_range(&maps[i], EDIT_IN, &span.out_start, &span.out_end);
    return span;
}

/* The output breaks a tie, as it does in a stream: an insertion comes before the span after it. */
static bool starts_later(const sayso_span *a, const sayso_span *b)
{
    return a->in_start != b->in_start ? a->in_start > b->in_start : a->out_start > b->out_start;
}

/* Merges the sorted runs before and after n_first; the earlier step goes first at a tie. */
static bool merge(span_list *list, size_t n_first)
{
    size_t n = list->spans.n;
    sayso_span *spans = list->spans.at;
    if (!n_first || n_first == n)
        return true;
    if (!VEC_RESERVE(list->merged, n))
        return false;
    for (size_t a = 0, b = n_first, i = 0; i < n; i++) {
        bool first = b == n || (a < n_first && !starts_later(&spans[a], &spans[b]));
        list->merged.at[i] = spans[first ? a++ : b++];
    }
    memcpy(spans, list->merged.at, n * sizeof *spans);
    return true;
}

bool span_list_take(span_list *list, const sayso_pipeline *pipeline, edit_map *maps,
                    size_t n_settled)
{
    size_t n_maps = pipeline->n_steps;
    size_t cut[LIMIT_STEPS + 1];
    size_t n_taken[LIMIT_STEPS];
    size_t details_bytes = 0;
    find_cut(maps, n_maps, n_settled, cut);
    for (size_t i = 0; i < n_maps; i++) {
        n_taken[i] = edit_map_count_before(&maps[i], cut[i], cut[i + 1]);
        details_bytes += maps[i].details.len;
    }

    /* Spans point into the details, which therefore must not move while they are copied. */
    list->spans.n = 0;
    buf_clear(&list->details);
    if (details_bytes && !buf_reserve(&list->details, details_bytes))
        return false;
    for (size_t i = 0; i < n_maps; i++) {
        size_t n_earlier = list->spans.n;
        for (size_t j = 0; j < n_taken[i]; j++) {
            const edit *e = &maps[i].edits.at[j];
            if (!e->class_name)
                continue;
            sayso_span span = to_span(e, maps, n_maps, i);
            span.step = pipeline->steps[i].type->name;
            if (e->details) {
                const char *details = maps[i].details.at + e->details - 1;
                span.details = list->details.at + list->details.len;
                buf_add(&list->details, details, strlen(details) + 1);
            }
            if (!VEC_PUSH(list->spans, span))
                return false;
        }
        if (!merge(list, n_earlier))
            return false;
    }
    for (size_t i = 0; i < n_maps; i++)
        edit_map_drop(&maps[i], n_taken[i]);
    return true;
}

void span_list_free(span_list *list)
{
    VEC_FREE(list->spans);
    VEC_FREE(list->merged);
    buf_free(&list->details);
}
