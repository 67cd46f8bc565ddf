/* A ctm as running text. Its lines are: file, channel, start, duration, word, and perhaps a
 * confidence and more. */
#include "core/text/error.h"
#include "toolkit/formats/nist.h"
#include "toolkit/formats/timed_words.h"

/* No number is heard across so long a silence. A caller who looks for the rest of a card's number
 * is quicker. */
static const double PAUSE_SECONDS = 2;

typedef struct ctm_line {
    slice whole, file, channel, start, duration, word, confidence;
    double from, until;
    bool is_word; /* and not a comment, a blank line or a mark of alternatives */
    bool is_sound;
} ctm_line;

static ctm_line read_line(slice text)
{
    ctm_line l = {.whole = text};
    slice *fields[] = {&l.file, &l.channel, &l.start, &l.duration, &l.word, &l.confidence};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = nist_next_field(&text);
    bool is_other = !l.file.len || nist_is_comment(l.file) || slice_starts_with(l.word, "<ALT");
    l.is_word = !is_other && l.word.len && nist_read_seconds(l.start, &l.from) &&
                nist_read_seconds(l.duration, &l.until);
    l.until += l.from;
    l.is_sound = is_other || l.is_word;
    return l;
}

static bool next_line(slice *rest, ctm_line *l)
{
    slice text;
    if (!rest->len || !slice_split(rest, '\n', &text))
        return false;
    *l = read_line(text);
    return true;
}

static bool follows(const ctm_line *last, const ctm_line *next)
{
    return last->is_word && next->is_word && slice_equals(last->file, next->file) &&
           slice_equals(last->channel, next->channel) && next->from >= last->from &&
           next->from - last->until < PAUSE_SECONDS;
}

static size_t measure(const record_layout *layout, slice text, bool final)
{
    (void)layout;
    slice rest = text;
    ctm_line last = {0};
    for (ctm_line next; next_line(&rest, &next); last = next)
        if (next.whole.at > text.at && !follows(&last, &next))
            return (size_t)(next.whole.at - text.at);
    return final ? text.len : 0;
}

static sayso_status parse(record *r, sayso_error *error)
{
    slice rest = r->body;
    ctm_line first = {0};
    if (next_line(&rest, &first) && !first.is_sound)
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "a ctm line needs a file, a channel, a start, a duration and a word");
    r->is_row = first.is_word;
    return record_add_field(r, slice_of("text"), r->body, error);
}

static sayso_status decode(record *r, slice raw, bool to_put_back, buf *out, sayso_error *error)
{
    (void)to_put_back, (void)error;
    size_t origin = out->len;
    slice last = {0};
    r->marks.n = 0;
    for (ctm_line l; next_line(&raw, &l); last = l.word) {
        timed_begin_item(r, origin, last.len && timed_is_spaced(last, l.word) ? " " : "", out);
        buf_add(out, l.word.at, l.word.len);
    }
    return SAYSO_OK;
}

/* Lines that became one stretch of text. */
typedef struct ctm_group {
    ctm_line first;
    slice confidence; /* the least */
    double until;
    size_t n_lines;
    timed_range range;
} ctm_group;

static void add_between(buf *out, const char *from, const char *to)
{
    buf_add(out, from, (size_t)(to - from));
}

static int count_places(slice seconds)
{
    const char *point = memchr(seconds.at, '.', seconds.len);
    size_t n = point ? (size_t)(seconds.at + seconds.len - point - 1) : 0;
    return n < 2 ? 2 : n > 6 ? 6 : (int)n;
}

static void put_line(const ctm_group *g, slice word, double from, double until, bool is_retimed,
                     buf *out)
{
    const ctm_line *l = &g->first;
    add_between(out, l->whole.at, is_retimed ? l->start.at : l->word.at);
    if (is_retimed) {
        buf_add_decimal(out, from, count_places(l->start));
        add_between(out, l->start.at + l->start.len, l->duration.at);
        buf_add_decimal(out, until - from, count_places(l->duration));
        add_between(out, l->duration.at + l->duration.len, l->word.at);
    }
    buf_add(out, word.at, word.len);
    const char *rest = l->word.at + l->word.len;
    if (l->confidence.len) {
        add_between(out, rest, l->confidence.at);
        buf_add(out, g->confidence.at, g->confidence.len);
        rest = l->confidence.at + l->confidence.len;
    }
    add_between(out, rest, record_trim(l->whole).at + record_trim(l->whole).len);
}

static slice next_word(slice *text)
{
    *text = record_trim(*text);
    slice word = {text->at, 0};
    while (word.len < text->len && (unsigned char)word.at[word.len] > ' ')
        word.len++;
    word.len += !word.len && text->len;
    *text = (slice){text->at + word.len, text->len - word.len};
    return word;
}

/* A line holds one word, so "500 mg" shares its time between two. */
static void put_group(const ctm_group *g, slice text, size_t origin, const char *line_end, buf *out)
{
    if (!g->n_lines)
        return;
    slice rest = text = timed_text(text, g->range);
    size_t n_words = 0;
    while (next_word(&rest).len)
        n_words++;
    double each = n_words ? (g->until - g->first.from) / (double)n_words : 0;
    for (size_t i = 0; i < n_words; i++) {
        double from = g->first.from + each * (double)i;
        buf_add_string(out, out->len > origin ? line_end : "");
        put_line(g, next_word(&text), from, from + each, g->n_lines + n_words > 2, out);
    }
}

static void widen(ctm_group *g, const ctm_line *l)
{
    double least;
    double confidence;
    if (nist_read_seconds(g->confidence, &least) && nist_read_seconds(l->confidence, &confidence) &&
        confidence < least)
        g->confidence = l->confidence;
    g->until = l->until > g->until ? l->until : g->until;
    g->n_lines++;
}

static void encode(record *r, slice raw, slice text, buf *out)
{
    const char *line_end = memchr(r->raw.at, '\r', r->raw.len) ? "\r\n" : "\n";
    size_t origin = out->len;
    ctm_group g = {0};
    slice last = {0};
    ctm_line l;
    for (size_t i = 0; next_line(&raw, &l); i++) {
        timed_range range = timed_range_of(r, text, i);
        if (range.start == range.end)
            continue;
        if (g.n_lines && timed_merge(&g.range, range, timed_is_spaced(last, l.word))) {
            widen(&g, &l);
        } else {
            put_group(&g, text, origin, line_end, out);
            g = (ctm_group){l, l.confidence, l.until, 1, range};
        }
        last = l.word;
    }
    put_group(&g, text, origin, line_end, out);
}

const record_format timed_ctm_format = {.name = "ctm",
                                        .measure = measure,
                                        .parse = parse,
                                        .decode = decode,
                                        .encode = encode,
                                        .has_marks = true};
