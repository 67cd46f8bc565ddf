/* Compiling and running the scoring tables' patterns, on PCRE2. */
#include "toolkit/score/compare/patterns.h"

#include "core/text/pcre2_memory.h"

enum { MAX_GROUPS = 63 };

void patterns_add(patterns *p, rewrites *list, slice source, slice replacement)
{
    if (!p->failed && !p->groups)
        p->failed = !(p->memory = mem_pcre2_context()) ||
                    !(p->compiling = pcre2_compile_context_create(p->memory)) ||
                    !(p->groups = pcre2_match_data_create(MAX_GROUPS + 1, p->memory));
    if (p->failed)
        return;
    int cause;
    PCRE2_SIZE offset;
    rewrite rule = {pcre2_compile((PCRE2_SPTR)source.at, source.len,
                                  PCRE2_UTF | PCRE2_UCP | PCRE2_DOLLAR_ENDONLY | PCRE2_DOTALL,
                                  &cause, &offset, p->compiling),
                    key_set_add(&p->replacements, replacement.at, replacement.len)};
    if (!rule.code || p->replacements.failed || !VEC_PUSH(*list, rule)) {
        pcre2_code_free(rule.code);
        p->failed = true;
        return;
    }
    (void)pcre2_jit_compile(rule.code, PCRE2_JIT_COMPLETE); /* without it, matching is slower */
}

static bool matches(patterns *p, const rewrite *rule, slice text)
{
    int found = pcre2_match(rule->code, (PCRE2_SPTR)text.at, text.len, 0, PCRE2_NO_UTF_CHECK,
                            p->groups, NULL);
    p->failed |= found == PCRE2_ERROR_NOMEMORY;
    return found >= 0;
}

bool patterns_match_any(patterns *p, const rewrites *list, slice text)
{
    VEC_EACH (rule, *list)
        if (matches(p, rule, text))
            return true;
    return false;
}

bool patterns_replace(patterns *p, const rewrite *rule, slice text, buf *out)
{
    const uint32_t options = PCRE2_NO_UTF_CHECK | PCRE2_SUBSTITUTE_GLOBAL |
                             PCRE2_SUBSTITUTE_UNSET_EMPTY | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH;
    if (!matches(p, rule, text))
        return false;
    slice replacement = key_set_at(&p->replacements, rule->replacement);
    PCRE2_SIZE len = text.len + replacement.len;
    int found = PCRE2_ERROR_NOMEMORY;
    buf_clear(out);
    /* If the first try has too little room, it tells how much the second needs. */
    for (int try = 0; try < 2 && found == PCRE2_ERROR_NOMEMORY && len != PCRE2_UNSET; try++) {
        if (!buf_reserve(out, len))
            break;
        len = out->cap;
        found = pcre2_substitute(rule->code, (PCRE2_SPTR)text.at, text.len, 0, options, p->groups,
                                 NULL, (PCRE2_SPTR)replacement.at, replacement.len,
                                 (PCRE2_UCHAR *)out->at, &len);
    }
    p->failed |= found < 0;
    out->len = found < 0 ? 0 : len;
    return found >= 0;
}

void patterns_rewrite(patterns *p, const rewrites *list, buf *text)
{
    VEC_EACH (rule, *list) {
        if (patterns_replace(p, rule, buf_slice(text), &p->spare)) {
            text->len = 0;
            buf_add(text, p->spare.at, p->spare.len);
        }
    }
    text->failed |= p->failed;
}

void rewrites_free(rewrites *list)
{
    VEC_EACH (rule, *list)
        pcre2_code_free(rule->code);
    VEC_FREE(*list);
}

void patterns_free(patterns *p)
{
    pcre2_match_data_free(p->groups);
    pcre2_compile_context_free(p->compiling);
    pcre2_general_context_free(p->memory);
    key_set_free(&p->replacements);
    buf_free(&p->spare);
}
