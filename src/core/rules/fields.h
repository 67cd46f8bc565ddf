/* Splitting a span into its fields with PCRE2. */
#ifndef SAYSO_CORE_RULES_FIELDS_H
#define SAYSO_CORE_RULES_FIELDS_H

#include "core/pack/pack.h"

typedef struct fields {
    uint32_t present; /* mask */
    slice text[LIMIT_FIELDS];
} fields;

/* A pack's patterns, each compiled when it is first needed. Threads share it. */
typedef struct pattern_cache pattern_cache;

pattern_cache *pattern_cache_new(const pack *p);
void pattern_cache_free(pattern_cache *cache);

/* One thread's PCRE2 objects, made by the first fields_split() that is given a NULL one. */
typedef struct field_splitter field_splitter;

/* Matches a pattern against all of a folded text. If that fails, *matched is false. The status is
 * SAYSO_ERROR_LIMIT if the match takes too many steps. */
sayso_status fields_split(pattern_cache *cache, field_splitter **splitter, uint32_t pattern,
                          slice text, fields *out, bool *matched);

void field_splitter_free(field_splitter *splitter);

#endif
