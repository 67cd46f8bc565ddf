/* What the parts of the step `markdown` share.
 *
 * The step takes one move at a time. A finder looks ahead through a cursor, changes nothing, and
 * proposes a move; if it looked past the end of a stream, the move is thrown away and tried again
 * when more has come. So every chunking gives the same moves.
 */
#ifndef SAYSO_CORE_MARKUP_MARKDOWN_MARKDOWN_H
#define SAYSO_CORE_MARKUP_MARKDOWN_MARKDOWN_H

#include "core/markup/tex.h"
#include "core/steps/step.h"
#include "core/text/limit.h"
#include "core/text/unicode.h"

typedef enum md_treatment { MD_DROP, MD_NAME, MD_READ, MD_AUTO } md_treatment;

typedef struct md_settings {
    md_treatment code, urls, emoji;
    char *code_name; /* or NULL, for the language's words */
    const language *lang;
    phrasebook book;
    buf emoji_names; /* as host_emoji_names() gives them */
    bool is_plain;   /* the text has no markup, and only its emoji are treated */
} md_settings;

enum { MD_LINK_DEPTH = 2 }; /* an image in a link */

/* What is known of the line so far, and of those that soft breaks have joined to it. A line starts
 * with zeros. */
typedef struct md_line {
    const char *skipped_as; /* the rule that skips it */
    const char *gap;        /* what goes before the next text that is said, or NULL */
    enum {
        MD_MARGIN,   /* only indentation and markers have been seen */
        MD_TEXT,     /* inline markup is obeyed */
        MD_VERBATIM, /* code that is read */
        MD_SKIPPED   /* the rest of the line goes */
    } mode;
    int32_t last_said;         /* the last character, closing quotes aside, or 0 */
    uint32_t n_quotes, indent; /* the ">" markers, and the columns from them to the text */
    uint16_t n_open_signs[2];  /* of emphasis: asterisks, and underscores */
    uint16_t code_ticks;       /* how many backticks opened the code that the line is in, or 0 */
    /* Bytes from here to each "]" that ends a link's text, and 1; or 0. */
    uint16_t links_left[MD_LINK_DEPTH];
    bool is_row, is_heading, wants_stop;
    bool is_whole;        /* the next line cannot go on with it */
    bool has_label;       /* it has a colon, as "Name: Lee" */
    bool marks_lead;      /* its ticks and crosses stand before what they mark */
    bool follows_dropped; /* an address or an emoji came last, so punctuation takes no gap */
    bool has_gap;         /* the gap has gone out already */
    bool in_alias;        /* a voice's <sub alias> is open */
} md_line;

/* What outlasts a line. */
typedef struct md_block {
    const char *closer; /* all is dropped up to this text, as "</think>"; or NULL */
    struct {
        char sign; /* 0 outside fenced code */
        uint16_t len;
        uint32_t n_quotes, indent;
    } fence;
    bool in_list, follows_blank, follows_row;
} md_block;

typedef struct md_move {
    size_t len;       /* bytes of input */
    slice said;       /* in their place; the input itself to keep them */
    const char *rule; /* NULL if it is not worth a span */
    bool is_unread;   /* it leaves what it should have named */
    bool wants_space; /* after what it says */
    md_line line;     /* the states after it */
    md_block block;
} md_move;

enum { MD_OUT_OF_SIGHT = -1 };

typedef struct md_cursor {
    const md_settings *settings;
    slice text, open; /* the open text is the end of the other */
    int32_t before;   /* the character before the open text */
    bool final;
    bool starved; /* it looked at text that has not come yet */
    buf *scratch; /* for what a move says */
    classifier *classifier;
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

/* ---- cursor.c ---- */

/* The offset of the first byte of a set or of the line's end; else the last character in sight. */
size_t md_find(md_cursor *c, size_t at, const char *set);

bool md_has(md_cursor *c, size_t at, const char *text);

/* The offset of a text in the rest of the paragraph, before `limit`; or 0. */
size_t md_find_text(md_cursor *c, size_t at, size_t limit, const char *text);

bool md_is_blank_from(md_cursor *c, size_t at);

/* Puts the user's words in the place of a move that would break them up. *m was found from `line`.
 */
sayso_status md_obey_lexicon(md_cursor *c, user_search *search, const md_line *line, md_move *m,
                             sayso_error *error);

/* The character at an offset, as md_peek() gives a byte. *at moves past it. */
int32_t md_next_char(md_cursor *c, size_t *at);

/* The word or number before the open text, past spaces and emphasis; or nothing. */
slice md_word_before(const md_cursor *c);

/* The one at an offset. */
slice md_word_at(md_cursor *c, size_t at);

/* The phrase for a word in any case, as phrase_for() gives it. This empties the scratch. */
slice md_phrase_for_word(md_cursor *c, const char *key, slice word);

/* ---- The finders ----
 *
 * Each fills in a move that starts as the present states, with no length and nothing said. Those
 * that give false have found no such thing at the start of the open text. */

void md_find_block(md_cursor *c, md_move *m);
bool md_find_soft_break(md_cursor *c, md_move *m);

/* Where the paragraph goes on after the line break at this offset, or 0 if it does not. */
size_t md_next_line(md_cursor *c, const md_move *m, size_t at);

void md_find_inline(md_cursor *c, md_move *m);
void md_find_plain(md_cursor *c, md_move *m);

bool md_find_link(md_cursor *c, md_move *m);
bool md_find_link_end(md_cursor *c, md_move *m);
bool md_find_definition(md_cursor *c, md_move *m);
bool md_find_citation(md_cursor *c, md_move *m);

bool md_find_formula(md_cursor *c, md_move *m);
bool md_find_math_fence(md_cursor *c, md_move *m);
bool md_say_formula(md_cursor *c, md_move *m, size_t len, slice formula);

bool md_find_html(md_cursor *c, md_move *m);
void md_find_hidden(md_cursor *c, md_move *m);
bool md_find_entity(md_cursor *c, md_move *m);
bool md_find_voice_tag(md_cursor *c, md_move *m);

bool md_find_url(md_cursor *c, md_move *m);
bool md_find_autolink(md_cursor *c, md_move *m);
bool md_find_emoji(md_cursor *c, md_move *m);

bool md_find_mark(md_cursor *c, md_move *m);
bool md_find_task_box(md_cursor *c, md_move *m);
bool md_find_struck(md_cursor *c, md_move *m, const char *opener, const char *closer);
bool md_find_star_code(md_cursor *c, md_move *m);

/* ---- Moves ---- */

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

/* Says the scratch, apart from the words on either side. */
bool md_say(md_cursor *c, md_move *m, size_t len, const char *rule);

/* Whether nothing has been said yet in the line or the cell. */
static inline bool md_is_first(const md_line *line)
{
    return !line->last_said || (line->gap && *line->gap == ';');
}

#define MD_BLANKS " \t\r"
#define MD_DIGITS "0123456789"
#define MD_SMALL_LETTERS "abcdefghijklmnopqrstuvwxyz"
#define MD_LETTERS MD_SMALL_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZ"

#endif
