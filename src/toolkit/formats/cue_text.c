/* The text of a cue: its words as one text, and its markup put back among the changed words.
 *
 * A cue is pieces of words with gaps between them. A gap is tags, line breaks and dashes of
 * dialogue, with the spaces around them. A step sees a space for a gap, an LF if another speaker
 * follows, or nothing if the gap is only tags. */
#include "core/markup/html_entity.h"
#include "toolkit/formats/subtitles.h"

enum { MAX_TAG_BYTES = 200 };

typedef struct gap {
    slice raw;
    bool has_space, has_break, starts_turn;
} gap;

typedef struct cutter {
    slice text;
    size_t pos;
    bool is_done;
    size_t n_turns;
    bool starts_with_dash, spaces_dashes;
    bool has_later_turn;
} cutter;

/* ---- Gaps ---- */

static slice from(slice text, size_t pos)
{
    return (slice){text.at + pos, text.len - pos};
}

static bool is_space_at(slice text, size_t pos)
{
    return pos < text.len && !record_trim((slice){text.at + pos, 1}).len;
}

/* The length of "<i>", "</font>", "<00:01.5>", "{\an8}" or "\N" at pos, or 0. */
static size_t measure_tag(slice text, size_t pos)
{
    const char *at = text.at + pos;
    size_t len = text.len - pos < MAX_TAG_BYTES ? text.len - pos : MAX_TAG_BYTES;
    if (len > 1 && *at == '\\')
        return at[1] == 'N' || at[1] == 'h' ? 2 : 0;
    if (len < 3 || (*at != '<' && *at != '{'))
        return 0;
    bool is_letter = (at[1] | 0x20) >= 'a' && (at[1] | 0x20) <= 'z';
    size_t colon = 1 + slice_count_digits((slice){at + 1, len - 1});
    bool is_time = colon > 1 && colon + 1 < len && at[colon] == ':' && byte_is_digit(at[colon + 1]);
    if (*at == '{' ? at[1] != '\\' : !is_letter && !is_time && at[1] != '/')
        return 0;
    const char *end = memchr(at, *at == '<' ? '>' : '}', len);
    return end ? (size_t)(end + 1 - at) : 0;
}

static size_t measure_start(slice text, const char *const *starts)
{
    for (; *starts; starts++)
        if (slice_starts_with(text, *starts))
            return strlen(*starts);
    return 0;
}

static bool ends_sentence(slice words)
{
    static const char *const ends[] = {".", "?", "!",  "\"", ")",  "]", "…", "”",
                                       "»", "♪", "。", "？", "！", "।", "؟"};
    words = record_trim(words);
    for (size_t i = 0; i < COUNT_OF(ends); i++)
        if (words.len >= strlen(ends[i]) &&
            slice_starts_with(from(words, words.len - strlen(ends[i])), ends[i]))
            return true;
    return false;
}

static size_t measure_dash(slice text)
{
    static const char *const dashes[] = {"-", "‐", "–", "—", NULL};
    size_t len = measure_start(text, dashes);
    return len && !measure_start(from(text, len), dashes) ? len : 0;
}

static bool starts_with_amount(slice text)
{
    static const char *const signs[] = {"$", "€", "£", "¥", "₹", ".", ",", NULL};
    return slice_count_digits(from(text, measure_start(text, signs))) > 0;
}

/* The length of a mark of another speaker at pos, or 0. Before a number, a dash is a minus unless
 * the cue shows otherwise: "-20 bucks?⏎-Yes." is dialogue, and "It was⏎-20 outside" is not. */
static size_t measure_turn(const cutter *c, size_t pos, slice before, bool starts_line)
{
    static const char *const chevrons[] = {">>>", ">>", "&gt;&gt;&gt;", "&gt;&gt;", NULL};
    slice rest = from(c->text, pos);
    size_t len = measure_dash(rest);
    if (!len)
        return starts_line || ends_sentence(before) ? measure_start(rest, chevrons) : 0;
    if (!starts_line)
        return c->starts_with_dash && ends_sentence(before) ? len : 0;
    if (!starts_with_amount(from(rest, len)))
        return len;
    if (!before.len)
        return c->has_later_turn ? len : 0;
    bool goes_on = c->spaces_dashes || before.at[before.len - 1] == ',';
    return ends_sentence(before) || (c->starts_with_dash && !goes_on) ? len : 0;
}

static gap take_gap(cutter *c, slice before)
{
    static const char *const breaks[] = {"<br", "<BR", "\\N", NULL};
    gap g = {.raw.at = c->text.at + c->pos};
    bool has_dash = false;
    for (size_t len = 1, n_lfs = 0; len && c->pos < c->text.len; c->pos += len) {
        slice rest = from(c->text, c->pos);
        if ((len = is_space_at(rest, 0))) {
            g.has_space = true;
            g.has_break |= *rest.at == '\n';
            g.starts_turn |= *rest.at == '\n' && n_lfs++;
        } else if ((len = measure_tag(rest, 0))) {
            g.has_break |= measure_start(rest, breaks) > 0;
            g.has_space |= g.has_break || *rest.at == '\\';
            g.starts_turn |= slice_starts_with(rest, "<v ") || slice_starts_with(rest, "<v.");
        } else if (!has_dash && (g.has_space || !before.len) &&
                   (len = measure_turn(c, c->pos, before, g.has_break || !before.len))) {
            g.starts_turn = has_dash = true;
            c->n_turns += before.len > 0;
        }
    }
    g.raw.len = (size_t)(c->text.at + c->pos - g.raw.at);
    g.has_space |= g.starts_turn;
    return g;
}

/* Cuts off the words up to the next gap, and that gap. Only the first piece has no words. */
static bool next_piece(cutter *c, slice *words, gap *g)
{
    if (c->is_done)
        return false;
    size_t start = c->pos;
    for (;; c->pos++) {
        bool is_end = c->pos == c->text.len;
        if (c->pos && !is_end && !is_space_at(c->text, c->pos) && !measure_tag(c->text, c->pos))
            continue;
        *words = (slice){c->text.at + start, c->pos - start};
        *g = take_gap(c, *words);
        c->is_done = c->pos == c->text.len;
        if (c->is_done || g->has_break || record_trim(g->raw).len)
            return true;
        /* Mere spaces are part of the words, and the byte after them starts no gap. */
    }
}

static cutter cutter_of(slice text)
{
    cutter c = {.text = text};
    size_t pos = 0;
    for (size_t len = 1; len && pos < text.len; pos += len)
        len = is_space_at(text, pos) ? 1 : measure_tag(text, pos);
    size_t len = measure_dash(from(text, pos));
    c.starts_with_dash = len > 0;
    c.spaces_dashes = len && is_space_at(text, pos + len);
    cutter trial = c;
    slice words;
    for (gap g; len && !trial.n_turns && next_piece(&trial, &words, &g);)
        continue;
    c.has_later_turn = trial.n_turns > 0;
    return c;
}

/* ---- Reading ---- */

/* SubRip has no character references, but files that were made from WebVTT or XML have them. */
static size_t find_reference(const record *cue, slice text, size_t pos, html_entity *entity)
{
    size_t end = text.at[pos] == '&' ? html_entity_read(text, pos + 1, entity) : 0;
    return end && (cue->layout->format == &vtt_format || text.at[end - 1] == ';') ? end : 0;
}

static void add_unescaped(const record *cue, slice words, buf *out)
{
    for (size_t pos = 0; pos < words.len;) {
        html_entity entity;
        size_t end = find_reference(cue, words, pos, &entity);
        if (end)
            html_entity_add(out, entity);
        else
            buf_add_byte(out, words.at[pos]);
        pos = end ? end : pos + 1;
    }
}

sayso_status cue_text_decode(record *cue, slice raw, bool to_put_back, buf *out, sayso_error *error)
{
    (void)error;
    size_t start = out->len;
    cutter c = cutter_of(raw);
    slice words;
    cue->marks.n = 0;
    for (gap g; next_piece(&c, &words, &g);) {
        add_unescaped(cue, words, out);
        out->failed |= !VEC_PUSH(cue->marks, out->len - start);
        if (words.len && !c.is_done && g.has_space)
            buf_add_byte(out, to_put_back && g.starts_turn ? '\n' : ' ');
        out->failed |= !VEC_PUSH(cue->marks, out->len - start);
    }
    return SAYSO_OK;
}

void cue_text_add_lines(record *cue, buf *out)
{
    cutter c = cutter_of(cue->fields.at->raw);
    slice words;
    for (gap g; next_piece(&c, &words, &g);) {
        add_unescaped(cue, words, out);
        if (words.len && (c.is_done || g.has_space))
            buf_add_byte(out, c.is_done || g.has_break ? '\n' : ' ');
    }
}

/* ---- Writing ---- */

typedef struct writer {
    buf *out;
    size_t start; /* of the cue's text in it */
    bool escapes, has_crlf;
} writer;

static bool is_at_line_start(const writer *w)
{
    return w->out->len == w->start || w->out->at[w->out->len - 1] == '\n';
}

static void drop_final_spaces(writer *w)
{
    while (w->out->len > w->start && is_space_at(buf_slice(w->out), w->out->len - 1))
        w->out->len--;
}

/* A line that lost all its text must go, since a blank one would end the cue. */
static void add_words(writer *w, slice words, bool follows_space)
{
    for (size_t i = 0; i < words.len; i++) {
        char byte = words.at[i];
        if (is_space_at(words, i) && (follows_space || is_at_line_start(w)))
            continue;
        follows_space = false;
        if (byte == '\n')
            buf_add_string(w->out, w->has_crlf ? "\r\n" : "\n");
        else if (w->escapes && (byte == '&' || byte == '<' || byte == '>'))
            buf_add_string(w->out, byte == '&' ? "&amp;" : byte == '<' ? "&lt;" : "&gt;");
        else
            buf_add_byte(w->out, byte);
    }
}

static void add_gap(writer *w, slice raw)
{
    while (is_at_line_start(w) && is_space_at(raw, 0))
        raw = from(raw, 1);
    buf_add(w->out, raw.at, raw.len);
}

/* Finds a place for a gap that lay inside something that a step replaced whole, as in "$5⏎million".
 * That is now from `start` to `end`. Tags go round it. A break takes a space near its middle, or
 * else the first one after it. */
static size_t place_inside(slice text, const gap *g, size_t start, size_t end, size_t limit)
{
    if (!g->has_space)
        return slice_starts_with(g->raw, "</") ? end : start;
    size_t middle = start + (end - start) / 2;
    for (size_t step = 0; middle + step < end; step++) {
        if (is_space_at(text, middle + step))
            return middle + step;
        if (middle - step > start && is_space_at(text, middle - step - 1))
            return middle - step - 1;
    }
    while (end < limit && !is_space_at(text, end))
        end++;
    return end;
}

static size_t clamp(size_t pos, size_t least, size_t most)
{
    return pos < least ? least : pos > most ? most : pos;
}

void cue_text_encode(record *cue, slice raw, slice text, buf *out)
{
    writer w = {.out = out,
                .start = out->len,
                .escapes = cue->layout->format == &vtt_format ||
                           memmem(raw.at, raw.len, "&amp;", 5) ||
                           memmem(raw.at, raw.len, "&lt;", 4),
                .has_crlf = memchr(cue->raw.at, '\r', cue->raw.len) != NULL};
    const size_t *marks = cue->marks.at;
    cutter c = cutter_of(raw);
    size_t done = 0;
    bool follows_space = false;
    slice words;
    gap g;
    for (size_t i = 0; i + 1 < cue->marks.n && next_piece(&c, &words, &g); i += 2) {
        size_t place = clamp(marks[i], done, text.len);
        if (!words.len || c.is_done) {
            place = c.is_done ? text.len : 0;
        } else if (marks[i + 1] < marks[i]) {
            size_t limit = i + 2 < cue->marks.n ? clamp(marks[i + 2], place, text.len) : text.len;
            place = place_inside(text, &g, clamp(marks[i + 1], done, place), place, limit);
        }
        size_t len = out->len;
        add_words(&w, (slice){text.at + done, place - done}, follows_space);
        if (g.has_space && out->len > len)
            drop_final_spaces(&w);
        add_gap(&w, g.raw);
        follows_space = g.has_space || (follows_space && out->len == len + g.raw.len);
        done = place;
    }
    drop_final_spaces(&w);
}
