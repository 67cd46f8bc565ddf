/* The tags of a transcript or a voice, such as <unk>, <break time="1s"/> and [noise]. They are not
 * text, so steps pass them by. docs/reference/markup.md lists their forms. */
#ifndef SAYSO_CORE_RULES_TAGS_H
#define SAYSO_CORE_RULES_TAGS_H

#include "core/lexicon/user_lexicon.h"

#define TAG_UNDECIDED SIZE_MAX

/* The length of the tag at pos, or 0; or TAG_UNDECIDED until more text has come. */
size_t tag_len(slice text, size_t pos, bool final);

/* ---- tag_hider.c ---- */

/* What stands in for each byte of a tag. */
enum {
    TAG_AS_LINE_BREAK = '\n', /* no rule of a grammar matches it, or looks across it */
    TAG_AS_WORD = 'q'         /* it keeps the spaces around it, and takes no accent in NFC */
};

/* What a step has been shown of a stream, as in step_io. */
typedef struct tag_input {
    slice text;
    size_t settled, origin;
    bool final;
} tag_input;

/* One thread's working memory, zeros at first. Its offsets are those of the stream. */
typedef struct tag_hider {
    buf hidden; /* the text from `origin` on; empty while that has no tag */
    size_t origin, scanned, last_tag_end;
    user_search user;
    size_t user_end; /* of the lexicon's last match, or of a tag after that */
} tag_hider;

/* Sets *view to the text with `filler` over its tags, at the same offsets, and without a last part
 * that may yet become a tag. It is borrowed until the next call. A tag that lies whole in a match
 * of the lexicon, which may be NULL, is left to that. */
sayso_status tags_hide(tag_hider *h, tag_input in, char filler, const user_lexicon *lexicon,
                       slice *view, sayso_error *error);

/* The same for a whole line that a grammar is to read. */
static inline sayso_status tags_hide_in_line(tag_hider *h, slice line, const user_lexicon *lexicon,
                                             slice *view, sayso_error *error)
{
    return tags_hide(h, (tag_input){.text = line, .final = true}, TAG_AS_LINE_BREAK, lexicon, view,
                     error);
}

/* For a stream that is given up. A final text resets the hider itself. */
void tag_hider_reset(tag_hider *h);
void tag_hider_free(tag_hider *h);

#endif
