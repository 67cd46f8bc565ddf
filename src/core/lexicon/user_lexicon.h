/* The user's lexicon: phrases, patterns with replacements, and patterns to protect. It is read from
 * a TSV file at run time, and wins over the grammar. docs/guides/lexicon.md gives the format. */
#ifndef SAYSO_CORE_LEXICON_USER_LEXICON_H
#define SAYSO_CORE_LEXICON_USER_LEXICON_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "core/pack/pack.h"
#include "core/text/key_set.h"

/* A token's hash picks one word of a Bloom filter and three bits in it. The filter is small enough
 * to stay in the cache, and with 100,000 keys it lets 2% of other tokens through. */
enum { USER_HEAD_BITS = 32, USER_FILTER_WORDS = 1 << 14 };

static inline uint64_t user_filter_bits(uint32_t hash)
{
    return (uint64_t)1 << hash % 64 | (uint64_t)1 << (hash >> 6) % 64 |
           (uint64_t)1 << (hash >> 12) % 64;
}

static inline size_t user_filter_word(uint32_t hash)
{
    return hash >> 18;
}

typedef struct user_phrase {
    pack_range from, to; /* in user_lexicon.texts */
    uint32_t next;       /* one more than the next phrase with this key, or 0 */
    float weight;        /* the lightest is the default, as in a NeMo whitelist */
    bool matches_case, is_verbatim;
} user_phrase;

/* Phrases by their keys: their text in lower case, folded, with single spaces. Every start of a key
 * that ends with a token is a key too, with no phrase. */
typedef struct user_index {
    key_set keys;
    VEC(uint32_t) first_phrases; /* for each key, as user_phrase.next */
    uint64_t *heads;             /* a filter on the first token of each key */
} user_index;

typedef struct user_pattern {
    pcre2_code *code;
    pack_range replacement; /* in user_lexicon.texts */
    bool protects, is_verbatim;
    size_t line;
} user_pattern;

typedef enum user_way { USER_SPEAKING, USER_WRITING } user_way;

/* Threads share it. */
typedef struct user_lexicon {
    const pack *pack;
    char *path;
    uint64_t checksum; /* of its lines */
    bool is_for_ssml;
    buf texts;
    VEC(user_phrase) phrases;
    user_index index;
    VEC(user_pattern) patterns;
} user_lexicon;

/* For writing, the phrases are indexed by their spoken side. Free *out even after a failure. */
sayso_status user_lexicon_open(const sayso_options *options, const char *path, const pack *p,
                               user_way way, user_lexicon **out, sayso_error *error);
void user_lexicon_free(user_lexicon *lexicon);

/* Adds the token at pos to a key, and returns its end. A token is a word, a run of spaces, or any
 * other character. */
size_t user_add_token(const pack *p, slice text, size_t pos, bool keep_case, buf *key);

static inline slice user_text(const user_lexicon *lexicon, pack_range range)
{
    return (slice){buf_slice(&lexicon->texts).at + range.first, range.n};
}

/* ---- user_verbatim.c ---- */

/* In SSML a verbatim form is markup, and must not be escaped. It travels between these two bytes,
 * which no UTF-8 text has. */
enum { USER_MARKUP_OPEN = 0xFE, USER_MARKUP_CLOSE = 0xFF };

void user_add_markup(slice form, buf *out);

/* Adds text so that it is text in XML, also inside an attribute. */
void user_add_escaped(slice text, buf *out);

/* Sets *fault to what keeps a form from being well-formed XML, or to NULL. False if memory ran
 * out. */
bool user_check_xml(slice form, const char **fault);

/* ---- user_search.c ---- */

typedef enum user_state { USER_NOT_SOUGHT, USER_NONE, USER_PENDING, USER_FOUND } user_state;

typedef struct user_match {
    user_state state; /* pending: more text may make a match at `start` */
    size_t start, end;
    const user_pattern *pattern; /* NULL for a phrase */
    uint32_t key;
} user_match;

/* One thread's working memory: zeros, then user_search_begin() for each text. */
typedef struct user_search {
    const user_lexicon *lexicon;
    slice text;
    bool final;
    VEC(user_match) ahead; /* the next match of the phrases, then of each pattern */
    pcre2_match_data *groups;
    pcre2_match_context *limits;
    buf key, replaced;
    bool is_verbatim; /* what user_search_text() last gave is not to be read again */
} user_search;

void user_search_begin(user_search *s, const user_lexicon *lexicon, slice text, bool final);

/* The first match at or after pos; the longest there. With none, its start is the text's end. */
sayso_status user_search_next(user_search *s, size_t pos, user_match *match, sayso_error *error);

/* The index-th text that a match stands for, the default first; `at` is NULL past the last.
 * It is borrowed until the next call. */
sayso_status user_search_text(user_search *s, const user_match *match, size_t index, slice *text,
                              sayso_error *error);

/* The rule that reports a match. */
static inline const pack_rule *user_match_rule(const pack *p, const user_match *match)
{
    return &p->info->user_rules[match->pattern != NULL];
}

void user_search_free(user_search *s);

#endif
