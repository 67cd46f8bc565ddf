/* What the parts of the step `markdown` share.
 *
 * The step takes one move at a time. A finder looks ahead through a cursor, changes nothing, and
 * proposes a move; if it looked past the end of a stream, the move is thrown away and tried again
 * when more has come. So every chunking gives the same moves.
 */
#ifndef SAYSO_CORE_MARKUP_MARKDOWN_MARKDOWN_H
#define SAYSO_CORE_MARKUP_MARKDOWN_MARKDOWN_H

#include "core/steps/step.h"
#include "core/text/limit.h"
#include "core/text/unicode.h"

typedef enum md_treatment { MD_DROP, MD_NAME, MD_READ, MD_AUTO } md_treatment;

typedef struct md_settings {
    md_treatment code, urls, emoji;
    char *code_name;
    buf emoji_names;             /* as host_emoji_names() gives them */
    bool is_plain;               /* the text has no markup, and only its emoji are treated */
    const user_lexicon *lexicon; /* that of the step `speak`, or NULL */
} md_settings;

/* What is known of the line so far. A line starts with zeros. */
typedef struct md_line {
    enum {
        MD_MARGIN,   /* only indentation and markers have been seen */
        MD_TEXT,     /* inline markup is obeyed */
        MD_VERBATIM, /* code that is read */
        MD_SKIPPED   /* the rest of the line goes */
    } mode;
    const char *skipped_as; /* the rule that skips it */
    bool is_row, wants_stop;
    bool in_formula, is_display; /* these two can outlast the line */
    bool follows_dropped;        /* an address or an emoji came last, so punctuation takes no gap */
    bool in_alias;               /* a voice's <sub alias> is open */
    size_t n_open_emphases;
    size_t code_ticks; /* how many backticks opened the code that the line is in, or 0 */
    size_t link_left;  /* bytes from here to the "]" that ends a link's text, and 1; or 0 */
    const char *gap;   /* what goes before the next text that is said, or NULL */
    int32_t last_said; /* the last character, closing quotes aside, or 0 */
} md_line;

typedef struct md_fence {
    char sign; /* 0 outside fenced code */
    size_t len;
} md_fence;

typedef struct md_move {
    size_t len;       /* bytes of input */
    slice said;       /* in their place; the input itself to keep them */
    const char *rule; /* NULL if it is not worth a span */
    bool is_unread;   /* it leaves what it should have named */
    bool wants_space; /* after what it says */
    md_line line;     /* the states after it */
    md_fence fence;
} md_move;

enum { MD_OUT_OF_SIGHT = -1 };

typedef struct md_cursor {
    const md_settings *settings;
    slice text, open; /* the open text is the end of the other */
    int32_t before;   /* the character before the open text */
    bool final;
    bool starved; /* it looked at text that has not come yet */
    buf *scratch; /* for what a move says */
} md_cursor;

/* The byte at an offset in the open text. A final text ends in a line break. */
static inline int md_peek(md_cursor *c, size_t at)
{
    if (at >= LIMIT_MARKDOWN_AHEAD_BYTES)
        return MD_OUT_OF_SIGHT;
    if (at < c->open.len)
        return (unsigned char)c->open.at[at];
    c->starved |= !c->final;
    return c->final ? '\n' : MD_OUT_OF_SIGHT;
}

/* Whether a byte from md_peek() is one of a set. */
static inline bool md_is_among(int byte, const char *set)
{
    return byte > 0 && strchr(set, byte);
}

static inline bool md_is_word(int32_t c)
{
    return c > 0 && unicode_is_in(c, CATEGORY_LETTER | CATEGORY_MARK | CATEGORY_NUMBER);
}

static inline size_t md_skip(md_cursor *c, size_t at, const char *set)
{
    while (md_is_among(md_peek(c, at), set))
        at++;
    return at;
}

/* The offset of the first byte of a set or of the line's end; else the last character in sight. */
size_t md_find(md_cursor *c, size_t at, const char *set);

bool md_has(md_cursor *c, size_t at, const char *text);

/* Each fills in a move that starts as the present states, with no length and nothing said. */
void md_find_block(md_cursor *c, md_move *m);
void md_find_inline(md_cursor *c, md_move *m);

/* False if no such thing starts the open text. */
bool md_find_formula(md_cursor *c, md_move *m);
bool md_find_html(md_cursor *c, md_move *m);
bool md_find_entity(md_cursor *c, md_move *m);
bool md_find_voice_tag(md_cursor *c, md_move *m);
bool md_find_url(md_cursor *c, md_move *m);
bool md_find_emoji(md_cursor *c, md_move *m);
void md_find_plain(md_cursor *c, md_move *m);

/* Puts the user's words in the place of a move that would break them up. *m was found from `line`.
 */
sayso_status md_obey_lexicon(md_cursor *c, user_search *search, const md_line *line, md_move *m,
                             sayso_error *error);

/* The character at an offset, as md_peek() gives a byte. *at moves past it. */
int32_t md_next_char(md_cursor *c, size_t *at);

static inline bool md_drop(md_move *m, size_t len, const char *rule)
{
    m->len = len;
    m->rule = rule;
    return true;
}

/* Drops text, and leaves a gap for whatever is said next. */
bool md_leave_gap(md_move *m, size_t len, const char *gap, const char *rule);

static inline bool md_keep(const md_cursor *c, md_move *m, size_t len)
{
    m->len = len;
    m->said = (slice){c->open.at, len};
    return true;
}

#define MD_BLANKS " \t\r"

#endif
