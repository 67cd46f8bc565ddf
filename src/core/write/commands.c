/* Dictated marks and dropped fillers: what becomes of the spaces and commas around them. */
#include "core/write/commands.h"

enum { MAX_GAP_CHARS = 8 };

static const int32_t spaces[] = {' ', 0};
static const int32_t commas[] = {',', u'，', u'、', 0};
static const int32_t gaps[] = {' ', ',', u'，', u'、', 0};
static const int32_t pauses[] = {',', '.', u'，', u'、', u'。', 0};
static const int32_t after_filler[] = {' ',   ',',   '.',   '?',   '!',   u'…',
                                       u'，', u'、', u'。', u'？', u'！', 0};
static const int32_t before_sentence[] = {'\n', '\r', '\t', '.',   '?',   '!',   '"',
                                          '(',  '[',  u'…', u'。', u'？', u'！', u'।',
                                          u'“', u'„', u'«', u'「', u'¿',  u'¡',  0};

static bool is_among(const int32_t *set, int32_t c)
{
    while (*set && *set != c)
        set++;
    return *set;
}

static size_t pass_back(slice text, size_t floor, size_t pos, const int32_t *set)
{
    for (size_t n = 0, before = pos; n < MAX_GAP_CHARS && pos > floor; n++, pos = before)
        if (!is_among(set, utf8_previous(text.at, &before)))
            break;
    return pos;
}

static size_t pass_on(slice text, size_t pos, const int32_t *set, size_t max_chars)
{
    for (size_t n = 0, after = pos; n < max_chars && pos < text.len; n++, pos = after)
        if (!is_among(set, utf8_next(text.at, &after)))
            break;
    return pos;
}

size_t gap_start(slice text, size_t floor, size_t pos)
{
    return pass_back(text, floor, pos, gaps);
}

/* No pattern can hold a line break, so a grammar writes one as "↵". */
static void print_mark(slice written, buf *mark)
{
    buf_clear(mark);
    for (size_t pos = 0; pos < written.len;) {
        int32_t c = utf8_next(written.at, &pos);
        buf_add_char(mark, c == u'↵' ? '\n' : c);
    }
}

bool command_obey(slice text, size_t floor, bool final, heard_span *span, buf *mark)
{
    bool attaches_right = span->rule->flags & PACK_RULE_ATTACHES_RIGHT;
    if (span->rule->flags & PACK_RULE_ATTACHES_LEFT)
        span->start = pass_back(text, floor, span->start, attaches_right ? spaces : gaps);
    span->end = pass_on(text, span->end, pauses, 1);
    span->end = pass_on(text, span->end, spaces, attaches_right ? MAX_GAP_CHARS : 0);
    print_mark(span->written, mark);
    span->written = buf_slice(mark);
    return final || span->end < text.len;
}

bool filler_opens_sentence(slice text, size_t pos)
{
    pos = gap_start(text, 0, pos);
    return !pos || is_among(before_sentence, utf8_previous(text.at, &pos));
}

bool filler_widen(slice text, size_t floor, bool final, bool opens_sentence, heard_span *span)
{
    if (opens_sentence)
        span->end = pass_on(text, span->end, after_filler, MAX_GAP_CHARS);
    else
        span->end = pass_on(text, span->end, commas, 1);
    span->start = opens_sentence ? span->start : gap_start(text, floor, span->start);
    return final || span->end < text.len;
}
