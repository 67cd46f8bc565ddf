/* A recognizer's JSON as running text: a line for each "text", and one for each list of words, in
 * the document and in its "segments". All else is copied. */
#include "core/text/error.h"
#include "toolkit/formats/json_document.h"
#include "toolkit/formats/json_scan.h"
#include "toolkit/formats/nist.h"
#include "toolkit/formats/timed_words.h"

/* One pass over a document, which takes its texts or puts them back. */
typedef struct pass {
    record *r;
    buf *out;
    bool puts;
    size_t n_items;
    size_t origin; /* taking: where the text starts in `out` */
    bool has_bad_escape;
    slice text;         /* putting: what the step made */
    const char *copied; /* putting: how much of the document is in `out` */
} pass;

static bool is_key(slice key, const char *name)
{
    return slice_equals((slice){key.at + 1, key.len - 2}, slice_of(name));
}

/* Whisper's name, WhisperX's and Vosk's. */
static bool is_word_list(slice key, slice value)
{
    return *value.at == '[' &&
           (is_key(key, "words") || is_key(key, "word_segments") || is_key(key, "result"));
}

static bool is_segment_list(slice key, slice value)
{
    return *value.at == '[' && is_key(key, "segments");
}

/* The string of an item of a list of words; .at is NULL if it has none. */
static slice word_of(slice item)
{
    slice word = json_member(item, "word");
    word = word.at ? word : json_member(item, "text");
    return word.at && *word.at == '"' ? word : (slice){0};
}

/* Adds a string's text, without the spaces that it starts with. */
static void take_string(pass *p, slice string, const char *gap)
{
    buf *scratch = &p->r->scratch;
    buf_clear(scratch);
    if (string.at)
        p->has_bad_escape |= !json_add_unescaped(scratch, string, p->r->layout->replaces_invalid);
    slice text = record_trim(buf_slice(scratch));
    timed_begin_item(p->r, p->origin, p->n_items++ ? gap : "", p->out);
    buf_add(p->out, text.at, text.len);
    p->out->failed |= scratch->failed;
}

static void copy_up_to(pass *p, const char *end)
{
    buf_add(p->out, p->copied, (size_t)(end - p->copied));
    p->copied = end;
}

static void put_value(pass *p, slice old, slice value)
{
    copy_up_to(p, old.at);
    buf_add(p->out, value.at, value.len);
    p->copied += old.len;
}

/* A string that has not changed keeps its escapes, and any keeps the spaces around it. */
static void put_string(pass *p, slice string, slice text)
{
    buf *scratch = &p->r->scratch;
    buf_clear(scratch);
    json_add_unescaped(scratch, string, true);
    slice old = record_trim(buf_slice(scratch));
    if (slice_equals(old, text))
        return;
    size_t n_before = (size_t)(old.at - buf_slice(scratch).at);
    buf whole = {0};
    buf_add(&whole, scratch->at, n_before);
    buf_add(&whole, text.at, text.len);
    buf_add(&whole, old.at + old.len, scratch->len - n_before - old.len);
    put_value(p, string, slice_of(""));
    buf_add_json(p->out, buf_slice(&whole));
    p->out->failed |= whole.failed || scratch->failed;
    buf_free(&whole);
}

static bool any_has_space(slice list)
{
    json_walk walk = json_walk_into(list);
    for (slice key, item; json_walk_next(&walk, &key, &item);)
        if (slice_starts_with(word_of(item), "\" "))
            return true;
    return false;
}

/* Whisper starts a word with its space, and "-five" has none. Others give bare words. */
static const char *gap_of(pass *p, slice word, slice last, bool words_have_spaces)
{
    if (!word.at || !last.at)
        return "\n";
    if (words_have_spaces)
        return word.at[1] == ' ' ? " " : "";
    buf *scratch = &p->r->scratch;
    buf_clear(scratch);
    json_add_unescaped(scratch, last, true);
    size_t n = scratch->len;
    json_add_unescaped(scratch, word, true);
    slice both = buf_slice(scratch);
    return timed_is_spaced((slice){both.at, n}, (slice){both.at + n, both.len - n}) ? " " : "";
}

static void take_words(pass *p, slice list)
{
    bool have_spaces = any_has_space(list);
    json_walk walk = json_walk_into(list);
    slice last = {0};
    for (slice key, item; json_walk_next(&walk, &key, &item); last = word_of(item))
        take_string(p, word_of(item), gap_of(p, word_of(item), last, have_spaces));
}

/* Items that became one. The first stays, with the end of the last and the least confidence. */
typedef struct group {
    slice first, end, confidence;
    timed_range range;
    const char *gap_start; /* of the comma and spaces before the first */
} group;

static slice confidence_of(slice item)
{
    static const char *const names[] = {"probability", "score", "confidence", "conf"};
    slice found = {0};
    for (size_t i = 0; i < COUNT_OF(names) && !found.at; i++)
        found = json_member(item, names[i]);
    return found;
}

static void widen(group *g, slice item)
{
    double least;
    double confidence;
    if (json_member(item, "end").at)
        g->end = json_member(item, "end");
    if (g->confidence.at && confidence_of(item).at && nist_read_seconds(g->confidence, &least) &&
        nist_read_seconds(confidence_of(item), &confidence) && confidence < least)
        g->confidence = confidence_of(item);
}

static void put_group(pass *p, const group *g, size_t *n_put)
{
    if (!g->first.at)
        return;
    p->copied = (*n_put)++ ? g->gap_start : g->first.at;
    const char *word = word_of(g->first).at;
    const char *confidence = confidence_of(g->first).at;
    json_walk walk = json_walk_into(g->first);
    for (slice key, value; walk.closer == '}' && json_walk_next(&walk, &key, &value);) {
        if (word && value.at == word)
            put_string(p, value,
                       (slice){p->text.at + g->range.start, g->range.end - g->range.start});
        else if (confidence && value.at == confidence)
            put_value(p, value, g->confidence);
        else if (is_key(key, "end"))
            put_value(p, value, g->end);
    }
    copy_up_to(p, g->first.at + g->first.len);
}

static void put_words(pass *p, slice list)
{
    bool have_spaces = any_has_space(list);
    json_walk walk = json_walk_into(list);
    group g = {0};
    size_t n_put = 0;
    slice last = {0};
    const char *last_end = list.at;
    for (slice key, item; json_walk_next(&walk, &key, &item); last_end = item.at + item.len) {
        if (last_end == list.at)
            copy_up_to(p, item.at);
        slice word = word_of(item);
        timed_range range = timed_range_of(p->r, p->text, p->n_items++);
        if (range.start == range.end && word.len > strlen("\"\""))
            continue;
        char gap = *gap_of(p, word, last, have_spaces);
        if (g.first.at && gap != '\n' && timed_merge(&g.range, range, gap == ' ')) {
            widen(&g, item);
        } else {
            put_group(p, &g, &n_put);
            g = (group){item, json_member(item, "end"), confidence_of(item), range, last_end};
        }
        last = word;
    }
    put_group(p, &g, &n_put);
    p->copied = last_end == list.at ? p->copied : last_end;
}

static void visit(pass *p, slice object, bool is_segment)
{
    json_walk walk = json_walk_into(object);
    for (slice key, value; walk.closer == '}' && json_walk_next(&walk, &key, &value);) {
        if (is_key(key, "text") && *value.at == '"' && p->puts) {
            timed_range range = timed_range_of(p->r, p->text, p->n_items++);
            put_string(p, value, (slice){p->text.at + range.start, range.end - range.start});
        } else if (is_key(key, "text") && *value.at == '"') {
            take_string(p, value, "\n");
        } else if (is_word_list(key, value)) {
            (p->puts ? put_words : take_words)(p, value);
        } else if (!is_segment && is_segment_list(key, value)) {
            json_walk segments = json_walk_into(value);
            for (slice segment; json_walk_next(&segments, &key, &segment);)
                visit(p, segment, true);
        }
    }
}

static sayso_status decode(record *r, slice raw, bool to_put_back, buf *out, sayso_error *error)
{
    (void)to_put_back;
    pass p = {r, out, .origin = out->len};
    r->marks.n = 0;
    visit(&p, raw, false);
    if (p.has_bad_escape)
        return error_set(error, SAYSO_ERROR_FORMAT,
                         "a text has a bad escape, or half a surrogate pair");
    return p.n_items ? SAYSO_OK
                     : error_set(error, SAYSO_ERROR_FORMAT,
                                 "the object has no \"text\", and no \"words\" or \"segments\" "
                                 "with any; for JSON Lines, name a field with --field");
}

static void encode(record *r, slice raw, slice text, buf *out)
{
    pass p = {r, out, .puts = true, .text = text, .copied = raw.at};
    visit(&p, raw, false);
    copy_up_to(&p, raw.at + raw.len);
}

static slice first_line_of(slice text)
{
    slice line = {0};
    slice_split(&text, '\n', &line);
    return line;
}

/* A document is on one line, or else it is the whole file. */
static size_t measure(const record_layout *layout, slice text, bool final)
{
    (void)layout;
    slice line = first_line_of(text);
    if (slice_equals(record_trim(line), slice_of("{")))
        return final ? text.len : 0;
    return line.len + (line.len < text.len);
}

static sayso_status parse(record *r, sayso_error *error)
{
    slice document = record_trim(r->body);
    json_walk walk = json_walk_into(document);
    for (slice key, value; json_walk_next(&walk, &key, &value);)
        continue;
    if (walk.closer == '}' && !walk.failed && walk.at == walk.end)
        return record_add_field(r, slice_of("text"), document, error);
    return json_explain(document, "document", &(size_t){0}, error);
}

bool timed_json_starts(slice head)
{
    slice line = record_trim(first_line_of(record_trim(head)));
    json_walk walk = json_walk_into(line);
    for (slice key, value; walk.closer == '}' && json_walk_next(&walk, &key, &value);)
        if (is_segment_list(key, value) ||
            (is_word_list(key, value) && memchr(value.at, '{', value.len)))
            return true;
    return slice_equals(line, slice_of("{"));
}

const record_format timed_json_format = {.name = "whisper",
                                         .measure = measure,
                                         .parse = parse,
                                         .decode = decode,
                                         .encode = encode,
                                         .has_marks = true};
