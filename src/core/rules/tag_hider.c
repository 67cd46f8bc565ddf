/* Hiding a text's tags from the rules that read it. A text without tags is not copied. */
#include "core/rules/tags.h"
#include "core/text/error.h"

static size_t find_byte(slice text, size_t pos, char byte)
{
    const char *at = pos < text.len ? memchr(text.at + pos, byte, text.len - pos) : NULL;
    return at ? (size_t)(at - text.at) : text.len;
}

/* Where a stream's offset lies in the text, or else the nearer of its ends. */
static size_t offset_in(const tag_input *in, size_t offset)
{
    size_t pos = offset > in->origin ? offset - in->origin : 0;
    return pos < in->text.len ? pos : in->text.len;
}

/* Sets *len to 0 if a match of the lexicon holds the tag, or to TAG_UNDECIDED if one yet may. */
static sayso_status ask_lexicon(tag_hider *h, const tag_input *in, size_t start, size_t *len,
                                sayso_error *error)
{
    size_t pos = offset_in(in, h->user_end);
    for (pos = pos > in->settled ? pos : in->settled; pos <= start;) {
        user_match match;
        sayso_status status = user_search_next(&h->user, pos, &match, error);
        if (status != SAYSO_OK)
            return status;
        if (match.start > start)
            break;
        if (match.state == USER_PENDING) {
            *len = TAG_UNDECIDED;
            return SAYSO_OK;
        }
        pos = match.end;
    }
    bool is_held = pos >= start + *len;
    h->user_end = in->origin + (is_held ? pos : start + *len);
    *len = is_held ? 0 : *len;
    return SAYSO_OK;
}

static void copy_up_to(tag_hider *h, slice text, size_t end)
{
    buf_add(&h->hidden, text.at + h->hidden.len, end - h->hidden.len);
}

/* Hides the tags that are new, and sets *end to where the text is undecided. */
static sayso_status scan(tag_hider *h, const tag_input *in, char filler, bool has_lexicon,
                         size_t *end, sayso_error *error)
{
    size_t pos = offset_in(in, h->scanned);
    size_t angle = find_byte(in->text, pos, '<');
    size_t square = find_byte(in->text, pos, '[');
    while ((*end = angle < square ? angle : square) < in->text.len) {
        size_t len = tag_len(in->text, *end, in->final);
        sayso_status status = has_lexicon && len && len != TAG_UNDECIDED
                                  ? ask_lexicon(h, in, *end, &len, error)
                                  : SAYSO_OK;
        if (status != SAYSO_OK || len == TAG_UNDECIDED)
            return status;
        pos = *end + (len ? len : 1);
        if (len) {
            copy_up_to(h, in->text, pos);
            if (h->hidden.failed)
                return error_memory(error);
            memset(h->hidden.at + *end, filler, len);
            h->last_tag_end = in->origin + pos;
        }
        angle = angle < pos ? find_byte(in->text, pos, '<') : angle;
        square = square < pos ? find_byte(in->text, pos, '[') : square;
    }
    return SAYSO_OK;
}

sayso_status tags_hide(tag_hider *h, tag_input in, char filler, const user_lexicon *lexicon,
                       slice *view, sayso_error *error)
{
    if (h->last_tag_end <= in.origin)
        buf_clear(&h->hidden);
    else if (in.origin > h->origin)
        buf_drop_front(&h->hidden, in.origin - h->origin);
    h->origin = in.origin;
    if (lexicon)
        user_search_begin(&h->user, lexicon, in.text, in.final);
    size_t end;
    sayso_status status = scan(h, &in, filler, lexicon != NULL, &end, error);
    if (status == SAYSO_OK && h->hidden.len)
        copy_up_to(h, in.text, end);
    *view = (slice){h->hidden.len ? h->hidden.at : in.text.at, end};
    h->scanned = in.origin + end;
    if (in.final)
        tag_hider_reset(h);
    return status == SAYSO_OK && h->hidden.failed ? error_memory(error) : status;
}

void tag_hider_reset(tag_hider *h)
{
    h->scanned = h->last_tag_end = h->user_end = 0;
}

void tag_hider_free(tag_hider *h)
{
    buf_free(&h->hidden);
    user_search_free(&h->user);
}
