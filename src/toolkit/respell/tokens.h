/* Cutting text into the tokens that respell works on, the same way in training and in use. */
#ifndef SAYSO_TOOLKIT_RESPELL_TOKENS_H
#define SAYSO_TOOLKIT_RESPELL_TOKENS_H

#include "toolkit/respell/tally.h"

/* A blank is an empty token in a gap of two or three spaces, where a word of one letter may have
 * been lost with that letter. */
typedef enum token_kind { TOKEN_WORD, TOKEN_PUNCTUATION, TOKEN_BLANK } token_kind;

typedef struct raw_token {
    uint32_t start, end;
    token_kind kind;
    bool has_capital;         /* at its start */
    uint64_t key;             /* its hash in lower case */
    int32_t head[3], tail[3]; /* its first and last letters in lower case, from the edge; then 0 */
} raw_token;

/* The tokens of one sentence. Their offsets count from text.at. */
typedef struct passage {
    slice text;
    const raw_token *at;
    size_t n;
} passage;

/* A zeroed one is ready. */
typedef struct tokenizer {
    VEC(raw_token) tokens;
    struct UBreakIterator *breaks;
    struct UText *unspaced;
    buf lower;
    bool failed;
} tokenizer;

/* The passage is borrowed until the next call. With `is_cut`, tabs separate given tokens, and only
 * punctuation is taken off them. */
passage tokenizer_cut(tokenizer *t, slice text, bool is_cut);
void tokenizer_free(tokenizer *t);

static inline slice passage_text(passage p, size_t first, size_t end)
{
    return (slice){p.text.at + p.at[first].start, p.at[end - 1].end - p.at[first].start};
}

/* The bytes of white space before token i, which is not the first. */
static inline uint32_t passage_gap(passage p, size_t i)
{
    return p.at[i].start - p.at[i - 1].end;
}

/* Adds some tokens, with one space for each gap. */
void passage_add(buf *out, passage p, size_t first, size_t end);

/* Where to cut a line so that a piece has at most max_bytes: after white space, if there is any. */
size_t window_end(slice line, size_t max_bytes);

bool is_white(int32_t c);
bool is_word_letter(int32_t c);

/* Whether a character is Chinese or Japanese, between which no space is written. */
bool is_set_solid(int32_t c);

/* Whether a token is a web or mail address, a handle or a hashtag. */
bool is_address(slice text);

#endif
