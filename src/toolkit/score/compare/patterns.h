/* The regular expressions of the scoring tables. */
#ifndef SAYSO_TOOLKIT_SCORE_COMPARE_PATTERNS_H
#define SAYSO_TOOLKIT_SCORE_COMPARE_PATTERNS_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "core/text/key_set.h"

typedef struct rewrite {
    pcre2_code *code;
    uint32_t replacement; /* in patterns.replacements */
} rewrite;

typedef VEC(rewrite) rewrites;

/* What one thread's rewrites share. Zeros at first. */
typedef struct patterns {
    pcre2_general_context *memory;
    pcre2_compile_context *compiling;
    pcre2_match_data *groups;
    key_set replacements;
    buf spare;
    bool failed;
} patterns;

/* In the replacement, "$1" is the first group. */
void patterns_add(patterns *p, rewrites *list, slice source, slice replacement);

bool patterns_match_any(patterns *p, const rewrites *list, slice text);

/* Sets *out to the text with every match replaced. False if there is none. */
bool patterns_replace(patterns *p, const rewrite *rule, slice text, buf *out);

/* Makes each rewrite in turn. */
void patterns_rewrite(patterns *p, const rewrites *list, buf *text);

void rewrites_free(rewrites *list);
void patterns_free(patterns *p);

#endif
