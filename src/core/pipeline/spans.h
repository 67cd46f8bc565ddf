/* Composing the edit maps of a chain of steps into spans over the caller's own text. */
#ifndef SAYSO_CORE_PIPELINE_SPANS_H
#define SAYSO_CORE_PIPELINE_SPANS_H

#include "core/pipeline/pipeline.h"

typedef struct span_list {
    VEC(sayso_span) spans, merged;
    buf details;
} span_list;

/* Fills the list with the edits that every later step has passed, and drops them from the maps.
 * maps has one map for each step. n_settled is how much of its input the last step has settled,
 * or SIZE_MAX at the end of the text. False if memory ran out. */
bool span_list_take(span_list *list, const sayso_pipeline *pipeline, edit_map *maps,
                    size_t n_settled);

void span_list_free(span_list *list);

#endif
