/* Splitting a span into its fields. A table stands in a pattern as a group and a callout, which
 * asks the lexicon whether the group's text is a key. So does a dictionary. */
#include "core/rules/fields.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "core/pack/dictionary.h"
#include "core/rules/shape.h"
#include "core/text/pcre2_memory.h"

struct pattern_cache {
    const pack *pack;
    _Atomic(pcre2_code *) codes[];
};

struct field_splitter {
    pcre2_general_context *memory;
    pcre2_compile_context *compiling;
    pcre2_match_context *matching;
    pcre2_match_data *groups;
};

pattern_cache *pattern_cache_new(const pack *p)
{
    pattern_cache *cache =
        mem_new(1, sizeof *cache + p->counts[PACK_PATTERNS] * sizeof *cache->codes);
    if (cache)
        cache->pack = p;
    return cache;
}

void pattern_cache_free(pattern_cache *cache)
{
    for (uint32_t i = 0; cache && i < cache->pack->counts[PACK_PATTERNS]; i++)
        pcre2_code_free(cache->codes[i]);
    mem_free(cache);
}

/* A callout gives 0 to go on, and 1 to backtrack. */
static int check_table(pcre2_callout_block *callout, void *data)
{
    const pattern_cache *cache = data;
    if (!callout->capture_last)
        return 1;
    const PCRE2_SIZE *group = callout->offset_vector + 2 * (size_t)callout->capture_last;
    const pack *p = cache->pack;
    slice subject = {(const char *)callout->subject, callout->subject_length};
    const char *name = (const char *)callout->callout_string;
    uint32_t number =
        name && *name ? (uint32_t)strtoul(name + 1, NULL, 10) : callout->callout_number;
    if (name && *name == 'l')
        return number >= p->counts[PACK_LOOKUPS] ||
               !dictionary_matches(p, &p->lookups[number], subject, group[0], group[1]);
    return !shape_is_key(p, number, (slice){subject.at + group[0], group[1] - group[0]});
}

static field_splitter *splitter_new(pattern_cache *cache)
{
    field_splitter *s = mem_new(1, sizeof *s);
    if (!s || !(s->memory = mem_pcre2_context()) ||
        !(s->compiling = pcre2_compile_context_create(s->memory)) ||
        !(s->matching = pcre2_match_context_create(s->memory)) ||
        !(s->groups = pcre2_match_data_create(LIMIT_PATTERN_GROUPS + 1, s->memory))) {
        field_splitter_free(s);
        return NULL;
    }
    pcre2_set_match_limit(s->matching, LIMIT_PATTERN_STEPS);
    pcre2_set_callout(s->matching, check_table, cache);
    return s;
}

void field_splitter_free(field_splitter *splitter)
{
    if (!splitter)
        return;
    pcre2_match_data_free(splitter->groups);
    pcre2_match_context_free(splitter->matching);
    pcre2_compile_context_free(splitter->compiling);
    pcre2_general_context_free(splitter->memory);
    mem_free(splitter);
}

/* Two threads may both compile a pattern; the first to finish publishes its copy. */
static sayso_status compiled(pattern_cache *cache, field_splitter *s, uint32_t pattern,
                             pcre2_code **code)
{
    if ((*code = atomic_load_explicit(&cache->codes[pattern], memory_order_acquire)))
        return SAYSO_OK;
    int cause;
    PCRE2_SIZE offset;
    const char *source = pack_string(cache->pack, cache->pack->patterns[pattern].source);
    /* Both optimizations would skip the backtracking that a refusing callout asks for. */
    uint32_t options = PCRE2_UTF | PCRE2_ANCHORED | PCRE2_ENDANCHORED | PCRE2_DOTALL |
                       PCRE2_NEVER_BACKSLASH_C | PCRE2_NO_AUTO_POSSESS | PCRE2_NO_START_OPTIMIZE;
    pcre2_code *fresh = pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED, options, &cause,
                                      &offset, s->compiling);
    if (!fresh)
        return cause == PCRE2_ERROR_HEAP_FAILED ? SAYSO_ERROR_MEMORY : SAYSO_ERROR_FORMAT;
    (void)pcre2_jit_compile(fresh, PCRE2_JIT_COMPLETE); /* without JIT, matching is just slower */
    if (atomic_compare_exchange_strong(&cache->codes[pattern], code, fresh))
        *code = fresh;
    else
        pcre2_code_free(fresh);
    return SAYSO_OK;
}

sayso_status fields_split(pattern_cache *cache, field_splitter **splitter, uint32_t pattern,
                          slice text, fields *out, bool *matched)
{
    if (!*splitter && !(*splitter = splitter_new(cache)))
        return SAYSO_ERROR_MEMORY;
    field_splitter *s = *splitter;
    pcre2_code *code;
    sayso_status status = compiled(cache, s, pattern, &code);
    if (status != SAYSO_OK)
        return status;

    PCRE2_SPTR subject = (PCRE2_SPTR)text.at;
    int n = pcre2_match(code, subject, text.len, 0, PCRE2_NO_UTF_CHECK, s->groups, s->matching);
    if (n == PCRE2_ERROR_JIT_STACKLIMIT)
        n = pcre2_match(code, subject, text.len, 0, PCRE2_NO_UTF_CHECK | PCRE2_NO_JIT, s->groups,
                        s->matching);
    *matched = n > 0;
    if (n < 0 && n != PCRE2_ERROR_NOMATCH)
        return n == PCRE2_ERROR_NOMEMORY ? SAYSO_ERROR_MEMORY : SAYSO_ERROR_LIMIT;

    pack_range list = cache->pack->patterns[pattern].fields;
    const PCRE2_SIZE *group = pcre2_get_ovector_pointer(s->groups) + 2;
    out->present = 0;
    for (uint32_t i = 0; i < list.n && (int)i + 1 < n; i++, group += 2) {
        uint32_t field = cache->pack->lists[list.first + i];
        if (field != PACK_NONE && group[0] != PCRE2_UNSET && group[1] > group[0]) {
            out->present |= 1U << field;
            out->text[field] = (slice){text.at + group[0], group[1] - group[0]};
        }
    }
    return SAYSO_OK;
}
