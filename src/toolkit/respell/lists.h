/* Gathering, under each key, the labels that came with it and how often. */
#ifndef SAYSO_TOOLKIT_RESPELL_LISTS_H
#define SAYSO_TOOLKIT_RESPELL_LISTS_H

#include "toolkit/respell/model.h"

typedef struct list_member {
    uint32_t list, label, count;
} list_member;

/* A zeroed one is empty. A failed allocation sticks in `failed`. */
typedef struct label_lists {
    tally list_numbers, member_numbers;
    VEC(uint64_t) keys; /* by list */
    VEC(list_member) members;
    VEC(uint32_t) starts; /* once sorted: where each list's members start, and the last's end */
    bool failed;
} label_lists;

/* Gives the number of the key's list. */
uint32_t label_lists_add(label_lists *lists, uint64_t key, uint32_t label);

/* Puts each list's members together, the commonest first. Nothing can be added afterwards. */
bool label_lists_sort(label_lists *lists);

void label_lists_free(label_lists *lists);

/* The lists of a model that is being built. */
typedef struct list_store {
    tally starts;
    buf items;
} list_store;

void list_store_add(list_store *store, uint64_t key, const list_item *items, size_t n);

#endif
