/* Parting words at white space, as Python's str.split() and so jiwer and sacreBLEU do. */
#ifndef SAYSO_TOOLKIT_SCORE_COMPARE_SPACES_H
#define SAYSO_TOOLKIT_SCORE_COMPARE_SPACES_H

#include "core/text/utf8.h"

static inline bool spaces_has(int32_t c)
{
    if (c < 0x80)
        return c <= ' ' && (c >= 0x1C || (c >= '\t' && c <= '\r'));
    return c == 0x85 || c == 0xA0 || c == 0x1680 || (c >= 0x2000 && c <= 0x200A) || c == 0x2028 ||
           c == 0x2029 || c == 0x202F || c == 0x205F || c == 0x3000;
}

/* Cuts the next word off the front of *rest. False if there is none. */
static inline bool spaces_next_word(slice *rest, slice *word)
{
    size_t start = 0;
    size_t end = 0;
    for (size_t pos = 0; pos < rest->len; end = pos) {
        if ((signed char)rest->at[pos] > ' ') {
            pos++;
            continue;
        }
        if (!spaces_has(utf8_next(rest->at, &pos)))
            continue;
        if (end > start)
            break;
        start = pos;
    }
    if (end == start)
        return false;
    *word = (slice){rest->at + start, end - start};
    *rest = (slice){rest->at + end, rest->len - end};
    return true;
}

static inline size_t spaces_count_words(slice text)
{
    size_t n = 0;
    bool in_word = false;
    for (size_t pos = 0; pos < text.len;) {
        bool was_in_word = in_word;
        in_word = (signed char)text.at[pos] >= ' ' ? text.at[pos++] != ' '
                                                   : !spaces_has(utf8_next(text.at, &pos));
        n += in_word > was_in_word;
    }
    return n;
}

#endif
