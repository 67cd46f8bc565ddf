/* Finding a user's phrases and patterns in a text. Each source remembers its next match, so the
 * text is passed over once for each. */
#include "core/lexicon/user_lexicon.h"
#include "core/text/ascii.h"
#include "core/text/error.h"

/* How much text one call of PCRE2 searches. A pattern that runs far from every start pays this. */
enum { SEARCH_BYTES = 2 * LIMIT_SPAN_BYTES };

void user_search_begin(user_search *s, const user_lexicon *lexicon, slice text, bool final)
{
    s->lexicon = lexicon;
    s->text = text;
    s->final = final;
    s->ahead.n = 0;
    buf_clear(&s->key);
    buf_clear(&s->replaced);
}

/* ---- Phrases ---- */

/* The index-th phrase of a match's key that fits its case. */
static const user_phrase *phrase_of(user_search *s, const user_match *match, size_t index)
{
    const user_lexicon *lexicon = s->lexicon;
    slice text = {s->text.at + match->start, match->end - match->start};
    s->replaced.len = 0;
    for (uint32_t i = lexicon->index.first_phrases.at[match->key]; i;) {
        const user_phrase *phrase = &lexicon->phrases.at[i - 1];
        for (size_t pos = s->replaced.len ? text.len : 0; phrase->matches_case && pos < text.len;)
            pos = user_add_token(lexicon->pack, text, pos, true, &s->replaced);
        if ((!phrase->matches_case ||
             slice_equals(buf_slice(&s->replaced), user_text(lexicon, phrase->from))) &&
            !index--)
            return phrase;
        i = phrase->next;
    }
    return NULL;
}

static bool may_start_phrase(const user_lexicon *lexicon, uint32_t head_hash)
{
    return !(user_filter_bits(head_hash) & ~lexicon->index.heads[user_filter_word(head_hash)]);
}

/* Grows a key token by token, for as long as some phrase starts with it. */
static user_match phrase_at(user_search *s, size_t start)
{
    const user_lexicon *lexicon = s->lexicon;
    slice view = s->text;
    bool is_open = !s->final;
    if (view.len - start > LIMIT_SPAN_BYTES) {
        is_open = false;
        for (view.len = start + LIMIT_SPAN_BYTES; utf8_is_trail(view.at[view.len]);)
            view.len--;
    }
    user_match best = {.state = USER_NONE};
    s->key.len = 0;
    for (user_match m = {USER_FOUND, start, start, NULL, 0}; m.end < view.len;) {
        bool is_first = m.end == start;
        m.end = user_add_token(lexicon->pack, view, m.end, false, &s->key);
        if (m.end == view.len && is_open && view.at[m.end - 1] != '\n')
            return (user_match){.state = USER_PENDING, .start = start};
        if ((is_first && !may_start_phrase(lexicon, pack_hash_word(buf_slice(&s->key).at,
                                                                   s->key.len, USER_HEAD_BITS))) ||
            !key_set_find(&lexicon->index.keys, buf_slice(&s->key), &m.key))
            break;
        if (!pack_inside_word(lexicon->pack, s->text, m.end) && phrase_of(s, &m, 0))
            best = m;
    }
    return best;
}

/* From the start of a token, passes the ASCII tokens that the filter rules out. */
static size_t pass_unknown_tokens(const user_search *s, size_t pos)
{
    const char *text = s->text.at;
    while (s->text.len - pos > 17) {
        uint64_t raw = ascii_load(text + pos);
        uint64_t head = raw | ASCII_EACH(0x20);
        size_t len = ascii_count_small(head);
        if (len == 8)
            len += ascii_count_small(ascii_load(text + pos + 8) | ASCII_EACH(0x20));
        if (!len) {
            head = raw;
            len = ascii_count_between(raw, '0', '9');
            if (len == 8 || raw & 0x80)
                break;
            len += !len;
        }
        if (len == 16 || text[pos + len] & 0x80 ||
            may_start_phrase(s->lexicon, pack_hash_head(ascii_first(head, len), USER_HEAD_BITS)))
            break;
        pos += len + (text[pos + len] == ' ');
    }
    return pos;
}

static user_match next_phrase(user_search *s, size_t pos)
{
    const pack *p = s->lexicon->pack;
    unsigned before = pack_flags_before(p, s->text, pos) & PACK_CHAR_WORD;
    while (s->lexicon->phrases.n && pos < s->text.len) {
        pos = before ? pos : pass_unknown_tokens(s, pos);
        size_t next = pos;
        unsigned kind = pack_char_flags(p, utf8_next(s->text.at, &next)) & PACK_CHAR_WORD;
        if (!(kind & before) && (unsigned char)s->text.at[pos] > ' ') {
            user_match match = phrase_at(s, pos);
            if (match.state != USER_NONE)
                return match;
        }
        before = kind;
        pos = next;
    }
    return (user_match){.state = USER_NONE, .start = s->text.len};
}

/* ---- Patterns ---- */

static size_t char_floor(slice text, size_t pos)
{
    while (pos < text.len && utf8_is_trail(text.at[pos]))
        pos--;
    return pos < text.len ? pos : text.len;
}

/* Runs a pattern from pos to `end`, letting it see a little of the line before. Offsets in the
 * groups count from *origin. */
static int run_pattern(user_search *s, const user_pattern *pattern, size_t pos, size_t end,
                       bool only_at_pos, uint32_t options, size_t *origin)
{
    size_t floor = char_floor(s->text, pos > LIMIT_REACH_BYTES ? pos - LIMIT_REACH_BYTES : 0);
    const char *line_break = slice_find_last((slice){s->text.at + floor, pos - floor}, '\n');
    *origin = line_break ? (size_t)(line_break + 1 - s->text.at) : floor;
    options |= PCRE2_NO_UTF_CHECK | PCRE2_NOTEMPTY | (*origin && !line_break ? PCRE2_NOTBOL : 0);
    pcre2_set_offset_limit(s->limits, only_at_pos ? pos - *origin : PCRE2_UNSET);
    int n = PCRE2_ERROR_JIT_STACKLIMIT;
    for (int i = 0; i < 2 && n == PCRE2_ERROR_JIT_STACKLIMIT; i++, options |= PCRE2_NO_JIT)
        n = pcre2_match(pattern->code, (PCRE2_SPTR)s->text.at + *origin, end - *origin,
                        pos - *origin, options, s->groups, s->limits);
    return n;
}

/* What a match is: the pattern on the rest of the line, as far as a span can reach. So a stream
 * finds the same as a whole text does. */
static int run_pattern_at(user_search *s, const user_pattern *pattern, size_t pos, size_t *origin)
{
    size_t end = char_floor(s->text, pos + LIMIT_SPAN_BYTES);
    size_t line_end = pos;
    while (line_end < end && s->text.at[line_end] != '\n' && s->text.at[line_end] != '\r')
        line_end++;
    uint32_t options = line_end < end      ? 0
                       : end < s->text.len ? PCRE2_NOTEOL
                       : s->final          ? 0
                                           : PCRE2_PARTIAL_HARD;
    return run_pattern(s, pattern, pos, line_end, true, options, origin);
}

static sayso_status report(const user_search *s, const user_pattern *pattern, int cause,
                           sayso_error *error)
{
    if (cause == PCRE2_ERROR_NOMEMORY)
        return error_memory(error);
    return error_set(error, SAYSO_ERROR_LIMIT,
                     "%s:%zu: the pattern takes too many steps on this text", s->lexicon->path,
                     pattern->line);
}

static sayso_status next_of_pattern(user_search *s, const user_pattern *pattern, size_t pos,
                                    user_match *match, sayso_error *error)
{
    const PCRE2_SIZE *groups = pcre2_get_ovector_pointer(s->groups);
    while (pos < s->text.len) {
        size_t origin;
        size_t end = char_floor(s->text, pos + SEARCH_BYTES);
        int n = run_pattern(s, pattern, pos, end, false, PCRE2_PARTIAL_HARD, &origin);
        bool may_match = n >= 0 || n == PCRE2_ERROR_PARTIAL;
        pos = may_match ? origin + pcre2_get_startchar(s->groups) : end;
        if (may_match && pos < end)
            n = run_pattern_at(s, pattern, pos, &origin);
        if (pos < end && (n >= 0 || n == PCRE2_ERROR_PARTIAL) && origin + groups[1] > pos) {
            *match = (user_match){n >= 0 ? USER_FOUND : USER_PENDING, pos, origin + groups[1],
                                  pattern, 0};
            return SAYSO_OK;
        }
        if (n < 0 && n != PCRE2_ERROR_NOMATCH && n != PCRE2_ERROR_PARTIAL)
            return report(s, pattern, n, error);
        if (pos < end)
            utf8_next(s->text.at, &pos);
    }
    *match = (user_match){.state = USER_NONE, .start = s->text.len};
    return SAYSO_OK;
}

/* ---- Both ---- */

static bool prepare(user_search *s)
{
    size_t n = s->lexicon->patterns.n + 1;
    if (n > 1 && !s->groups && !(s->groups = pcre2_match_data_create(10, NULL)))
        return false;
    if (n > 1 && !s->limits) {
        if (!(s->limits = pcre2_match_context_create(NULL)))
            return false;
        pcre2_set_match_limit(s->limits, LIMIT_LEXICON_PATTERN_STEPS);
        pcre2_set_heap_limit(s->limits, 16 << 10);
    }
    if (!VEC_RESERVE(s->ahead, n))
        return false;
    while (s->ahead.n < n)
        s->ahead.at[s->ahead.n++].state = USER_NOT_SOUGHT;
    return true;
}

static bool beats(const user_match *a, const user_match *b)
{
    if (a->start != b->start)
        return a->start < b->start;
    return b->state != USER_PENDING && (a->state == USER_PENDING || a->end > b->end);
}

sayso_status user_search_next(user_search *s, size_t pos, user_match *match, sayso_error *error)
{
    if (!prepare(s))
        return error_memory(error);
    for (size_t i = 0; i < s->ahead.n; i++) {
        user_match *next = &s->ahead.at[i];
        sayso_status status = SAYSO_OK;
        bool is_stale = next->state == USER_NOT_SOUGHT || next->start < pos;
        if (is_stale && i == 0)
            *next = next_phrase(s, pos);
        else if (is_stale)
            status = next_of_pattern(s, &s->lexicon->patterns.at[i - 1], pos, next, error);
        if (status != SAYSO_OK)
            return status;
        if (i == 0 || (next->state != USER_NONE && beats(next, match)))
            *match = *next;
    }
    return s->key.failed || s->replaced.failed ? error_memory(error) : SAYSO_OK;
}

/* What a pattern took from the text stays text, even in a form that is markup. */
static void add_taken(user_search *s, size_t start, size_t end)
{
    slice taken = {s->text.at + start, end - start};
    if (s->is_verbatim && s->lexicon->is_for_ssml)
        user_add_escaped(taken, &s->replaced);
    else
        buf_add(&s->replaced, taken.at, taken.len);
}

static sayso_status replace(user_search *s, const user_match *match, sayso_error *error)
{
    size_t origin;
    int n = run_pattern_at(s, match->pattern, match->start, &origin);
    if (n < 0)
        return report(s, match->pattern, n, error);
    const PCRE2_SIZE *groups = pcre2_get_ovector_pointer(s->groups);
    slice model = user_text(s->lexicon, match->pattern->replacement);
    s->replaced.len = 0;
    if (origin + groups[0] > match->start) /* what stands before \K stays */
        add_taken(s, match->start, origin + groups[0]);
    for (size_t i = 0; i < model.len; i++) {
        if (model.at[i] != '$' || model.at[++i] == '$') {
            buf_add_byte(&s->replaced, model.at[i]);
            continue;
        }
        const PCRE2_SIZE *group = groups + 2 * (size_t)(model.at[i] - '0');
        if (group[0] != PCRE2_UNSET && group[0] < group[1])
            add_taken(s, origin + group[0], origin + group[1]);
    }
    return SAYSO_OK;
}

sayso_status user_search_text(user_search *s, const user_match *match, size_t index, slice *text,
                              sayso_error *error)
{
    sayso_status status = SAYSO_OK;
    *text = (slice){0};
    s->is_verbatim = match->pattern && match->pattern->is_verbatim;
    if (!match->pattern) {
        const user_phrase *phrase = phrase_of(s, match, index);
        s->is_verbatim = phrase && phrase->is_verbatim;
        if (phrase)
            *text = user_text(s->lexicon, phrase->to);
    } else if (!index && match->pattern->protects) {
        *text = (slice){s->text.at + match->start, match->end - match->start};
    } else if (!index) {
        status = replace(s, match, error);
        *text = buf_slice(&s->replaced);
    }
    return status == SAYSO_OK && s->replaced.failed ? error_memory(error) : status;
}

void user_search_free(user_search *s)
{
    VEC_FREE(s->ahead);
    pcre2_match_data_free(s->groups);
    pcre2_match_context_free(s->limits);
    buf_free(&s->key);
    buf_free(&s->replaced);
}
