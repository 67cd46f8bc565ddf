/* Edit maps. */
#include "core/text/edits.h"

/* How many edits lie wholly before offset. An empty edit at the offset itself counts as before a
 * range that starts there and as after one that ends there, so that neither takes it in. */
static size_t n_passed(const edit_map *map, edit_side side, size_t offset, bool ends_range)
{
    size_t low = 0;
    size_t high = map->edits.n;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        const edit *e = &map->edits.at[middle];
        if (e->end[side] <= offset && !(ends_range && e->start[side] == offset))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t edit_map_offset(const edit_map *map, edit_side from, size_t offset, bool ends_range)
{
    edit_side to = from == EDIT_IN ? EDIT_OUT : EDIT_IN;
    size_t n = n_passed(map, from, offset, ends_range);
    if (n < map->edits.n && map->edits.at[n].start[from] < offset)
        return ends_range ? map->edits.at[n].end[to] : map->edits.at[n].start[to];
    const size_t *anchor = n ? map->edits.at[n - 1].end : map->origin;
    return anchor[to] + (offset > anchor[from] ? offset - anchor[from] : 0);
}

size_t edit_map_floor(const edit_map *map, edit_side side, size_t offset)
{
    size_t n = n_passed(map, side, offset, true);
    if (n < map->edits.n && map->edits.at[n].start[side] < offset)
        return map->edits.at[n].start[side];
    return offset;
}

size_t edit_map_count_before(const edit_map *map, size_t in_offset, size_t out_offset)
{
    size_t by_input = n_passed(map, EDIT_IN, in_offset, true);
    size_t by_output = n_passed(map, EDIT_OUT, out_offset, false);
    return by_input < by_output ? by_input : by_output;
}

void edit_map_drop(edit_map *map, size_t n)
{
    if (!n)
        return;
    memcpy(map->origin, map->edits.at[n - 1].end, sizeof map->origin);
    map->edits.n -= n;
    memmove(map->edits.at, map->edits.at + n, map->edits.n * sizeof(edit));

    size_t unused = map->details.len;
    VEC_EACH (e, map->edits) {
        if (e->details && e->details - 1 < unused)
            unused = e->details - 1;
        if (e->details)
            e->details -= unused;
    }
    buf_drop_front(&map->details, unused);
}

void edit_map_clear(edit_map *map)
{
    map->edits.n = 0;
    buf_clear(&map->details);
    map->origin[EDIT_IN] = map->origin[EDIT_OUT] = 0;
}

void edit_map_free(edit_map *map)
{
    VEC_FREE(map->edits);
    buf_free(&map->details);
}
