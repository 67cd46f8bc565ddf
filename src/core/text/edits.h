/* Edit maps: what a step changed, and how offsets on one side of it map to the other. */
#ifndef SAYSO_CORE_TEXT_EDITS_H
#define SAYSO_CORE_TEXT_EDITS_H

#include "core/text/buf.h"
#include "core/text/vec.h"

typedef enum edit_side { EDIT_IN, EDIT_OUT } edit_side;

typedef struct edit {
    size_t start[2], end[2]; /* by edit_side, from the start of the text or stream */
    const char *class_name;  /* NULL for a change that moves offsets but is not reported */
    const char *rule;
    unsigned flags;
    size_t details; /* one more than the offset of a string in edit_map.details, or 0 */
} edit;

/* Edits in order, none overlapping. What lies between them was copied. */
typedef struct edit_map {
    VEC(edit) edits;
    buf details;
    size_t origin[2]; /* two offsets that correspond, at or before every edit still held */
} edit_map;

/* Maps an offset from one side to the other. An offset inside an edit widens to the whole of it:
 * to its end if the offset ends a range, otherwise to its start. */
size_t edit_map_offset(const edit_map *map, edit_side from, size_t offset, bool ends_range);

/* The last offset, at or before this one, that is inside no edit. */
size_t edit_map_floor(const edit_map *map, edit_side side, size_t offset);

/* How many edits end at or before both of two offsets, but for an insertion at in_offset. */
size_t edit_map_count_before(const edit_map *map, size_t in_offset, size_t out_offset);

/* Forgets the first n edits. Offsets before their end can no longer be mapped. */
void edit_map_drop(edit_map *map, size_t n);

void edit_map_clear(edit_map *map);
void edit_map_free(edit_map *map);

#endif
