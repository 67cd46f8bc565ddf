/* Counting what the lessons show, and laying it out as a model. */
#include "toolkit/respell/train/build.h"

#include "core/text/utf8.h"
#include "toolkit/respell/clues.h"
#include "toolkit/respell/vocabulary.h"

enum {
    MAX_STORED_SPELLINGS = 16,
    MODEL_WORDS = 60000 /* of a longer word list, a sample teaches which letters go together */
};

#define LIST_SHARE 0.3F /* of the known words' chance; running text has the rest */

typedef struct counting {
    respell_builder *b;
    tally counts;
    label_lists seen;
    key_set words;
    size_t n_words;
} counting;

uint32_t builder_label(respell_builder *b, slice text)
{
    buf_clear(&b->label);
    buf_add(&b->label, text.at, text.len);
    uint32_t number = key_set_add(&b->labels, buf_string(&b->label), b->label.len + 1);
    if ((b->failed |= b->label.failed || b->labels.failed))
        return 0;
    return (uint32_t)(key_set_at(&b->labels, number).at - b->labels.bytes.at);
}

void builder_lower(respell_builder *b, const lesson_unit *unit)
{
    buf_clear(&b->raw);
    buf_clear(&b->standard);
    utf8_add_lower(&b->raw, lessons_spelling(b->lessons, unit->raw));
    utf8_add_lower(&b->standard, lessons_spelling(b->lessons, unit->standard));
    if (b->raw.failed || b->standard.failed) {
        b->failed = true;
        b->raw.len = b->standard.len = 0;
    }
}

static void count(counting *c, uint64_t key)
{
    ++*tally_at(&c->counts, key);
}

/* The key 0 stands for the edge of the sentence. */
typedef struct last_word {
    uint64_t key, ending;
} last_word;

static void count_next_word(counting *c, last_word *last, last_word next)
{
    count(c, key_of(KEY_WORD, next.key));
    count(c, key_of_three(KEY_NEIGHBOURS, last->key, next.key));
    if (next.key) {
        count(c, key_of(KEY_WORD, next.ending));
        count(c, key_of_three(KEY_NEIGHBOURS, last->key, next.ending));
    }
    if (last->key)
        count(c, key_of_three(KEY_NEIGHBOURS, last->ending, next.key));
    *last = next;
}

static void count_words(counting *c, last_word *last)
{
    slice words = buf_slice(&c->b->standard);
    for (slice word; words.len && slice_split(&words, ' ', &word); c->n_words++) {
        key_set_add(&c->words, word.at, word.len);
        count_next_word(c, last, (last_word){slice_hash(word), spelling_ending(word)});
    }
}

static void count_capitals(counting *c, passage p, const lesson_unit *unit)
{
    slice lower = buf_slice(&c->b->standard), rest = lower, first;
    uint64_t keys[N_CAPITAL_KEYS];
    slice_split(&rest, ' ', &first);
    capital_keys(p, unit->first, slice_hash(first), spelling_ending(lower), keys);
    bool has_capital = spelling_case(lessons_spelling(c->b->lessons, unit->standard)) != CASE_LOWER;
    for (size_t i = 0; i < N_CAPITAL_KEYS; i++)
        count(c, key_of(keys[i], has_capital));
}

/* No word is ever dropped: a spelling that is empty is not learned. */
static void count_change(counting *c, passage p, const lesson_unit *unit)
{
    respell_builder *b = c->b;
    slice raw = buf_slice(&b->raw), standard = lessons_spelling(b->lessons, unit->standard);
    if (!standard.len && raw.len)
        return;
    uint32_t label = builder_label(b, standard);
    label_lists_add(&c->seen, key_of(KEY_SEEN, slice_hash(raw)), label);
    label_lists_add(&c->seen, key_of(KEY_SEEN_SQUEEZED, spelling_squeezed(raw)), label);
    count(c, key_of_three(KEY_EXACT, slice_hash(lessons_spelling(b->lessons, unit->raw)),
                          slice_hash(standard)));
    uint64_t edit = spelling_edit(raw, buf_slice(&b->standard));
    count(c, key_of(KEY_EDIT, edit));
    count(c, key_of_three(KEY_EDIT, edit, passage_token(p, (size_t)unit->first - 1)->key));
    count(c, key_of_three(KEY_EDIT, edit + 1, passage_token(p, unit->end)->key));
    for (size_t i = unit->first; i < unit->end; i++) {
        count(c, key_of(KEY_RAW, p.at[i].key));
        if (i + 1 < unit->end)
            count(c, key_of(KEY_JOINS, p.at[i].key));
    }
}

static void count_lesson(counting *c, const lesson *one)
{
    bool teaches_words = one->source == FROM_PAIRS || one->source == FROM_STANDARD;
    passage p = lesson_passage(c->b->lessons, one);
    last_word last = {0};
    for (size_t i = 0; (teaches_words || teaches_changes(one)) && i < one->n_units; i++) {
        const lesson_unit *unit = &c->b->lessons->units.at[one->first_unit + i];
        builder_lower(c->b, unit);
        if (teaches_words)
            count_words(c, &last);
        if (teaches_words && c->b->settings.recases)
            count_capitals(c, p, unit);
        if (teaches_changes(one))
            count_change(c, p, unit);
    }
    if (teaches_words)
        count_next_word(c, &last, (last_word){0});
    if (teaches_changes(one))
        count(c, key_of(KEY_RAW, 0));
}

/* Where sentences were made from the list, a fold hides some of it, or the ranker would learn that
 * every word is there. */
static void build_vocabulary(counting *c, uint32_t folds)
{
    const key_set *listed = &c->b->lessons->listed;
    size_t n_listed = key_set_size(listed);
    double list_share = !n_listed ? 0 : c->n_words ? LIST_SHARE : 1;
    vocabulary v = {0};
    for (uint32_t i = 0; i < key_set_size(&c->words); i++) {
        slice word = key_set_at(&c->words, i);
        double n = tally_get(&c->counts, key_of(KEY_WORD, slice_hash(word)));
        vocabulary_add(&v, word, (1 - list_share) * n / (double)c->n_words, true);
    }
    for (uint32_t i = 0; i < n_listed; i++) {
        slice word = key_set_at(listed, i);
        uint64_t key = key_of(KEY_LISTED, slice_hash(word));
        if (c->b->hides_listed && folds != ALL_FOLDS && key_of(key, folds) % 3 == 0)
            continue;
        count(c, key);
        vocabulary_add(&v, word, list_share / (double)n_listed,
                       key % n_listed < MODEL_WORDS &&
                           !tally_get(&c->counts, key_of(KEY_WORD, slice_hash(word))));
    }
    vocabulary_finish(&v, c->b->sections);
}

static bool store_seen(label_lists *seen, list_store *out)
{
    if (!label_lists_sort(seen))
        return false;
    for (size_t list = 0; list < seen->keys.n; list++) {
        list_item items[MAX_STORED_SPELLINGS];
        size_t n = 0;
        for (size_t m = seen->starts.at[list]; m < seen->starts.at[list + 1] && n < COUNT_OF(items);
             m++)
            items[n++] = (list_item){seen->members.at[m].label, (float)seen->members.at[m].count};
        list_store_add(out, seen->keys.at[list], items, n);
    }
    return true;
}

bool builder_build(respell_builder *b, uint32_t folds, respell_model *out)
{
    counting c = {.b = b};
    VEC_EACH (one, b->lessons->all)
        if (folds >> one->fold & 1)
            count_lesson(&c, one);
    b->settings.n_words = (float)c.n_words;
    b->failed |= c.words.failed;
    build_vocabulary(&c, folds);
    tally_freeze(&c.counts, &b->sections[RESPELL_COUNTS]);

    list_store store = {.items = b->sections[RESPELL_LISTS]};
    buf_clear(&store.items);
    b->failed =
        b->failed || !store_seen(&c.seen, &store) || !chooser_train(&b->letters, folds, &store) ||
        !chooser_train(&b->gaps, folds, &store) || !chooser_train(&b->spellings, folds, &store);
    b->sections[RESPELL_LISTS] = store.items;
    tally_freeze(&store.starts, &b->sections[RESPELL_LIST_STARTS]);

    tally_free(&store.starts);
    tally_free(&c.counts);
    label_lists_free(&c.seen);
    key_set_free(&c.words);
    slice sections[RESPELL_N_SECTIONS];
    return builder_view(b, sections, out);
}

bool builder_view(respell_builder *b, slice sections[RESPELL_N_SECTIONS], respell_model *out)
{
    for (size_t i = 0; i < RESPELL_N_SECTIONS; i++) {
        b->failed |= b->sections[i].failed;
        sections[i] = (slice){b->sections[i].at, b->sections[i].len};
    }
    sections[RESPELL_SETTINGS] = (slice){(const char *)&b->settings, sizeof b->settings};
    sections[RESPELL_LABELS] = buf_slice(&b->labels.bytes);
    return !b->failed && respell_model_view(out, sections);
}

void builder_free(respell_builder *b)
{
    key_set_free(&b->labels);
    chooser_free(&b->letters);
    chooser_free(&b->gaps);
    chooser_free(&b->spellings);
    buf_free(&b->raw);
    buf_free(&b->standard);
    buf_free(&b->label);
    for (size_t i = 0; i < RESPELL_N_SECTIONS; i++)
        buf_free(&b->sections[i]);
}
