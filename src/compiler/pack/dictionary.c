/* Dictionaries in a pack: sorted keys, the endings that they teach, and lookups in them. */
#include <stdlib.h>
#include <utf8proc.h>

#include "compiler/pack/packer.h"
#include "core/text/utf8.h"

enum {
    BLOCK_ENTRIES = 16,
    MAX_LEARNED_CHARS = 6,
    MIN_LEARNED_WORDS = 4, /* that have an ending, each with two more characters before it */
    RARE = 4               /* times less common than an ending's first reading, and left out */
};

/* One reading of a word or of an ending. */
typedef struct fact {
    const char *key; /* as the pack spells it */
    uint32_t op, order;
    uint8_t n_chars;
    bool is_ending;
} fact;

typedef VEC(fact) facts;
typedef VEC(uint32_t) op_list;

/* ---- Keys ---- */

/* The block of 128 characters, past ASCII, that the words use most. */
static uint32_t usual_page(const definition *d)
{
    enum { N_PAGES = 0x110000 >> PACK_BLOCK_BITS };
    size_t *counts = allocate(N_PAGES, sizeof *counts);
    VEC_EACH (word, d->words)
        for (size_t pos = 0; word->text[pos];)
            counts[utf8proc_tolower(utf8_next(word->text, &pos)) >> PACK_BLOCK_BITS]++;
    uint32_t best = 1;
    for (uint32_t page = 1; page < N_PAGES; page++)
        best = counts[page] > counts[best] ? page : best;
    mem_free(counts);
    return best;
}

static fact spell(const known_word *word, pack_dictionary *packed)
{
    uint8_t key[LIMIT_DICTIONARY_CHARS * PACK_KEY_CHAR_BYTES];
    size_t len = 0;
    fact f = {.is_ending = word->is_ending};
    for (size_t pos = strlen(word->text); pos; f.n_chars++) {
        if (f.n_chars == LIMIT_DICTIONARY_CHARS)
            fail(word->at, "a word has at most %d characters", LIMIT_DICTIONARY_CHARS);
        int32_t c = utf8proc_tolower(utf8_previous(word->text, &pos));
        len += pack_key_char(c, packed->page, key + len);
        if (c < 0x80)
            packed->ascii[c / 32] |= 1U << c % 32;
    }
    f.key = copy_text((slice){(const char *)key, len});
    packed->longest = f.n_chars > packed->longest ? f.n_chars : packed->longest;
    return f;
}

static int by_key(const void *a, const void *b)
{
    const fact *x = a;
    const fact *y = b;
    int order = strcmp(x->key, y->key);
    return order ? order : (x->order > y->order) - (x->order < y->order);
}

/* ---- Learning endings ---- */

typedef struct learner {
    const facts *known;
    facts learned;
    size_t *counts; /* for each operation; zeros between endings */
} learner;

/* The usual readings of some words, the commonest first. None if the words are too few. */
static op_list usual_readings(learner *l, const fact *first, const fact *end, size_t n_chars)
{
    op_list seen = {0};
    op_list usual = {0};
    size_t n_words = 0;
    const char *last = "";
    for (const fact *f = first; f < end; f++) {
        if (f->is_ending || f->n_chars < n_chars + 2)
            continue;
        n_words += !is_text(f->key, last);
        last = f->key;
        if (!l->counts[f->op]++)
            PUSH(seen, f->op);
    }
    for (size_t most = 0; n_words >= MIN_LEARNED_WORDS && usual.n < LIMIT_HINT_READINGS;) {
        uint32_t best = seen.at[0];
        VEC_EACH (op, seen)
            best = l->counts[*op] > l->counts[best] ? *op : best;
        most = most ? most : l->counts[best];
        if (l->counts[best] * RARE <= most)
            break;
        PUSH(usual, best);
        l->counts[best] = 0;
    }
    VEC_EACH (op, seen)
        l->counts[*op] = 0;
    VEC_FREE(seen);
    return usual;
}

static slice bytes_of(const op_list *ops)
{
    return (slice){ops->n ? (const char *)ops->at : "", ops->n * sizeof *ops->at};
}

/* The facts share their first len bytes, an ending of n_chars. It is kept if it says something else
 * than a shorter one. What the grammar says of an ending holds for all the longer ones. */
static void learn(learner *l, const fact *first, const fact *end, size_t len, size_t n_chars,
                  const op_list *shorter)
{
    const fact *f = first;
    for (; f < end && !f->key[len]; f++)
        if (f->is_ending)
            return;
    op_list usual = n_chars ? usual_readings(l, f, end, n_chars) : (op_list){0};
    if (!slice_equals(bytes_of(&usual), bytes_of(shorter)))
        VEC_EACH (op, usual)
            PUSH(l->learned, (fact){copy_text((slice){first->key, len}), *op,
                                    (uint32_t)l->learned.n, (uint8_t)n_chars, true});
    for (const fact *next; f < end && n_chars < MAX_LEARNED_CHARS; f = next) {
        size_t longer = len + pack_key_char_len((uint8_t)f->key[len]);
        for (next = f; next < end && strncmp(next->key, f->key, longer) == 0;)
            next++;
        if (next - f >= MIN_LEARNED_WORDS)
            learn(l, f, next, longer, n_chars + 1, usual.n ? &usual : shorter);
    }
    VEC_FREE(usual);
}

static void learn_endings(const packer *p, facts *known)
{
    learner l = {.known = known, .counts = allocate(p->b.ops.n, sizeof *l.counts)};
    learn(&l, known->at, known->at + known->n, 0, 0, &(op_list){0});
    VEC_EACH (f, l.learned)
        PUSH(*known, *f);
    qsort(known->at, known->n, sizeof *known->at, by_key);
    VEC_FREE(l.learned);
    mem_free(l.counts);
}

/* ---- Entries ---- */

static pack_range add_readings(packer *p, const fact *first, const fact *end, bool is_ending)
{
    op_list ops = {0};
    for (const fact *f = first; f < end; f++) {
        size_t i = 0;
        while (i < ops.n && ops.at[i] != f->op)
            i++;
        if (i == ops.n && f->is_ending == is_ending)
            PUSH(ops, f->op);
    }
    pack_range list = packer_list(p, ops.at, ops.n);
    VEC_FREE(ops);
    return list;
}

static void add_meaning(packer *p, const fact *first, const fact *end, place at)
{
    pack_meaning meaning = {add_readings(p, first, end, false), add_readings(p, first, end, true)};
    struct dict_entry *entry = dict_entry(&p->meaning_numbers, KEY_OF(meaning));
    if (!entry->number) {
        PUSH(p->meanings, meaning);
        entry->number = p->meanings.n;
    }
    size_t number = entry->number - 1;
    if (number >> 7 * PACK_MEANING_BYTES)
        fail(at, "the words of the dictionaries have too many different sets of readings");
    for (; number >= 0x80; number >>= 7)
        PUSH(p->entries, (uint8_t)(number | 0x80));
    PUSH(p->entries, (uint8_t)number);
}

static pack_range add_entries(packer *p, const facts *known, place at)
{
    VEC(uint32_t) blocks = {0};
    const fact *end = known->at + known->n;
    size_t n_entries = 0;
    for (const fact *f = known->at, *next; f < end; f = next) {
        size_t n_shared = 0;
        if (n_entries++ % BLOCK_ENTRIES == 0)
            PUSH(blocks, (uint32_t)p->entries.n);
        else
            while (f->key[n_shared] == f[-1].key[n_shared])
                n_shared++;
        PUSH(p->entries, (uint8_t)n_shared);
        PUSH(p->entries, (uint8_t)strlen(f->key + n_shared));
        for (const char *c = f->key + n_shared; *c; c++)
            PUSH(p->entries, (uint8_t)*c);
        for (next = f; next < end && is_text(next->key, f->key);)
            next++;
        add_meaning(p, f, next, at);
    }
    PUSH(blocks, (uint32_t)p->entries.n);
    pack_range list = packer_list(p, blocks.at, blocks.n);
    VEC_FREE(blocks);
    return list;
}

/* ---- Dictionaries and lookups ---- */

static uint32_t dictionary_number(packer *p, definition *d)
{
    if (d->table_number)
        return d->table_number - 1;
    pack_dictionary packed = {.flags = d->dictionary_flags, .page = usual_page(d)};
    packed.ascii['A' / 32] = packed.ascii['a' / 32] = ((1U << 26) - 1) << 'a' % 32;
    facts known = {0};
    VEC_EACH (word, d->words) {
        fact f = spell(word, &packed);
        VEC_EACH (reading, *word->readings) {
            f.op = op_number(&p->b, (pack_op){.keep = *reading});
            f.order = (uint32_t)known.n;
            PUSH(known, f);
        }
    }
    if (!known.n)
        fail(d->at, "expected some words in the dictionary \"%s\"", d->name);
    qsort(known.at, known.n, sizeof *known.at, by_key);
    if (d->learns_endings)
        learn_endings(p, &known);
    VEC_EACH (f, known)
        if (f->is_ending || packed.flags & PACK_DICTIONARY_COMPOUNDS)
            packed.flags |= PACK_DICTIONARY_GUESSES;
    if (packed.flags & PACK_DICTIONARY_GUESSES)
        packed.longest = LIMIT_DICTIONARY_CHARS;
    packed.blocks = add_entries(p, &known, d->at);
    VEC_FREE(known);
    PUSH(p->dictionaries, packed);
    return (d->table_number = (uint32_t)p->dictionaries.n) - 1;
}

uint32_t lookup_number(packer *p, const node *name)
{
    feature_spec spec = parse_features(p->b.g, name->at, name->features ? name->features : "");
    if (spec.agreeing)
        fail(name->at, "expected a value of \"%s\"", spec.agreeing->definition->name);
    pack_lookup lookup = {dictionary_number(p, grammar_resolve(p->b.g, name)),
                          op_number(&p->b, (pack_op){.keep = spec.keep})};
    for (size_t i = 0; i < p->lookups.n; i++)
        if (p->lookups.at[i].dictionary == lookup.dictionary && p->lookups.at[i].op == lookup.op)
            return (uint32_t)i;
    if (p->lookups.n == LIMIT_PATTERN_TABLES)
        fail(name->at, "patterns can ask dictionaries in at most %d ways", LIMIT_PATTERN_TABLES);
    PUSH(p->lookups, lookup);
    return (uint32_t)p->lookups.n - 1;
}
