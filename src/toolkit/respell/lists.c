/* Lists of labels, from counting them to storing them. */
#include "toolkit/respell/lists.h"

#include <stdlib.h>

uint32_t label_lists_add(label_lists *lists, uint64_t key, uint32_t label)
{
    uint32_t *list = tally_at(&lists->list_numbers, key);
    if (!*list && VEC_PUSH(lists->keys, key))
        *list = (uint32_t)lists->keys.n;
    uint32_t *member = tally_at(&lists->member_numbers, key_of(key, label));
    if (!*member && VEC_PUSH(lists->members, (list_member){*list - 1, label, 0}))
        *member = (uint32_t)lists->members.n;
    if (!*list || !*member || lists->list_numbers.failed || lists->member_numbers.failed) {
        lists->failed = true;
        return 0;
    }
    lists->members.at[*member - 1].count++;
    return *list - 1;
}

static int commonest_first(const void *a, const void *b)
{
    const list_member *x = a, *y = b;
    if (x->count != y->count)
        return x->count > y->count ? -1 : 1;
    return (x->label > y->label) - (x->label < y->label);
}

bool label_lists_sort(label_lists *lists)
{
    tally_free(&lists->member_numbers);
    list_member *sorted = mem_new(lists->members.n + 1, sizeof *sorted);
    if (lists->failed || !sorted || !VEC_RESERVE(lists->starts, lists->keys.n + 2)) {
        mem_free(sorted);
        return false;
    }
    uint32_t *starts = memset(lists->starts.at, 0, (lists->keys.n + 2) * sizeof *starts);
    VEC_EACH (member, lists->members)
        starts[member->list + 2]++;
    for (size_t i = 0; i < lists->keys.n; i++)
        starts[i + 2] += starts[i + 1];
    VEC_EACH (member, lists->members)
        sorted[starts[member->list + 1]++] = *member;
    for (size_t i = 0; i < lists->keys.n; i++)
        if (starts[i + 1] - starts[i] > 1)
            qsort(sorted + starts[i], starts[i + 1] - starts[i], sizeof *sorted, commonest_first);
    mem_free(lists->members.at);
    lists->members.at = sorted;
    lists->members.cap = lists->members.n + 1;
    return true;
}

void label_lists_free(label_lists *lists)
{
    tally_free(&lists->list_numbers);
    tally_free(&lists->member_numbers);
    VEC_FREE(lists->keys);
    VEC_FREE(lists->members);
    VEC_FREE(lists->starts);
    lists->failed = false;
}

void list_store_add(list_store *store, uint64_t key, const list_item *items, size_t n)
{
    list_item head = {(uint32_t)n, 0};
    buf_add(&store->items, &head, sizeof head);
    *tally_at(&store->starts, key) = (uint32_t)(store->items.len / sizeof head);
    buf_add(&store->items, items, n * sizeof *items);
}
