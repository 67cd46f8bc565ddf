/* Partition refinement in O(m log n), after Valmari and Lehtinen, "Efficient minimization of DFAs
 * with partial transition functions" (2008): blocks of states and cords of edges split each other.
 */
#include "compiler/base/partition.h"

typedef struct part {
    uint32_t first, end;
    uint32_t n_marked; /* they stand first */
} part;

typedef struct partition {
    uint32_t *members;            /* part by part */
    uint32_t *place_of, *part_of; /* for each member */
    VEC(part) parts;
    VEC(uint32_t) touched;
} partition;

/* Part k holds the members whose key is k, and may be empty. */
static partition partition_by(const uint32_t *keys, size_t n, size_t n_keys)
{
    partition p = {.members = allocate(n + 1, sizeof(uint32_t)),
                   .place_of = allocate(n + 1, sizeof(uint32_t)),
                   .part_of = allocate(n + 1, sizeof(uint32_t))};
    for (size_t i = 0; i < n; i++)
        n_keys = keys[i] < n_keys ? n_keys : (size_t)keys[i] + 1;
    p.parts.at = allocate(n_keys + 1, sizeof(part));
    p.parts.n = p.parts.cap = n_keys;
    for (size_t i = 0; i < n; i++)
        p.parts.at[keys[i]].end++;
    uint32_t first = 0;
    VEC_EACH (each, p.parts) {
        uint32_t size = each->end;
        each->first = each->end = first;
        first += size;
    }
    for (uint32_t i = 0; i < n; i++) {
        p.part_of[i] = keys[i];
        p.members[p.place_of[i] = p.parts.at[keys[i]].end++] = i;
    }
    return p;
}

static void partition_free(partition *p)
{
    mem_free(p->members);
    mem_free(p->place_of);
    mem_free(p->part_of);
    VEC_FREE(p->parts);
    VEC_FREE(p->touched);
}

/* At most once for each member between splits. */
static void mark(partition *p, uint32_t member)
{
    part *own = &p->parts.at[p->part_of[member]];
    uint32_t front = own->first + own->n_marked;
    uint32_t other = p->members[front];
    p->members[p->place_of[other] = p->place_of[member]] = other;
    p->members[p->place_of[member] = front] = member;
    if (!own->n_marked++)
        PUSH(p->touched, p->part_of[member]);
}

/* The smaller side of each part, marked or not, becomes a new one. */
static void split(partition *p)
{
    VEC_EACH (index, p->touched) {
        part *old = &p->parts.at[*index];
        part fresh = {old->first, old->end, 0};
        uint32_t middle = old->first + old->n_marked;
        old->n_marked = 0;
        if (middle == old->end)
            continue;
        if (middle - old->first <= old->end - middle)
            fresh.end = old->first = middle;
        else
            fresh.first = old->end = middle;
        for (uint32_t i = fresh.first; i < fresh.end; i++)
            p->part_of[p->members[i]] = (uint32_t)p->parts.n;
        PUSH(p->parts, fresh);
    }
    p->touched.n = 0;
}

void refine_kinds(uint32_t *kinds, size_t n_states, const edge *edges, size_t n_edges)
{
    uint32_t *keys = allocate(n_edges + 1, sizeof *keys);
    for (size_t i = 0; i < n_edges; i++)
        keys[i] = edges[i].label;
    partition cords = partition_by(keys, n_edges, 0);
    for (size_t i = 0; i < n_edges; i++)
        keys[i] = edges[i].to;
    partition arriving = partition_by(keys, n_edges, n_states);
    partition blocks = partition_by(kinds, n_states, 0);

    for (size_t cord = 0, block = 0; cord < cords.parts.n; cord++) {
        for (uint32_t i = cords.parts.at[cord].first; i < cords.parts.at[cord].end; i++)
            mark(&blocks, edges[cords.members[i]].from);
        for (split(&blocks); block < blocks.parts.n; block++) {
            for (uint32_t i = blocks.parts.at[block].first; i < blocks.parts.at[block].end; i++) {
                part in = arriving.parts.at[blocks.members[i]];
                for (uint32_t j = in.first; j < in.end; j++)
                    mark(&cords, arriving.members[j]);
            }
            split(&cords);
        }
    }

    uint32_t *numbers = allocate(blocks.parts.n + 1, sizeof *numbers);
    for (uint32_t state = 0, n_kinds = 0; state < n_states; state++) {
        uint32_t *number = &numbers[blocks.part_of[state]];
        *number = *number ? *number : ++n_kinds;
        kinds[state] = *number - 1;
    }
    mem_free(numbers);
    mem_free(keys);
    partition_free(&cords);
    partition_free(&arriving);
    partition_free(&blocks);
}
