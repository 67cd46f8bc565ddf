/* Looking up equivalent words, and reading the user's. */
#include "toolkit/score/compare/equivalents.h"

#include "core/text/error.h"
#include "core/text/limit.h"
#include "toolkit/formats/equivalent_file.h"
#include "toolkit/score/compare/spaces.h"

enum { MAX_START_BYTES = 48, MAX_ENDING_BYTES = 16 };

/* A new word is tried against some forty starts and endings, nearly always in vain. */
static unsigned filter_bit(section s, slice from)
{
    const unsigned char *at = (const unsigned char *)from.at;
    uint64_t sample = from.len << 8 | s;
    if (from.len > 1)
        sample = sample << 32 | (uint32_t)at[0] << 24 | at[1] << 16 | at[from.len - 2] << 8 |
                 at[from.len - 1];
    return (unsigned)(sample * 0x9E3779B97F4A7C15U >> 47);
}

void equivalents_add(equivalents *e, section s, slice from, slice to)
{
    e->filter[filter_bit(s, from) / 64] |= (uint64_t)1 << filter_bit(s, from) % 64;
    uint32_t key = key_set_add(&e->from[s], from.at, from.len);
    equivalent row = {key_set_add(&e->texts, to.at, to.len), 0};
    e->failed |= e->from[s].failed || e->texts.failed ||
                 (key == e->first_rows[s].n && !VEC_PUSH(e->first_rows[s], 0));
    if (e->failed)
        return;
    row.next = e->first_rows[s].at[key];
    if (VEC_PUSH(e->rows, row))
        e->first_rows[s].at[key] = (uint32_t)e->rows.n;
    else
        e->failed = true;
}

typedef struct user_file {
    equivalents *table;
    lattice_normalizer *normalize;
    void *context;
    buf normalized, from, to;
} user_file;

static slice normalize_side(user_file *f, slice text, buf *out)
{
    buf_clear(&f->normalized);
    buf_clear(out);
    f->normalize(f->context, text, &f->normalized);
    for (slice rest = buf_slice(&f->normalized), word; spaces_next_word(&rest, &word);) {
        buf_add(out, " ", out->len > 0);
        buf_add(out, word.at, word.len);
    }
    f->table->failed |= f->normalized.failed || out->failed;
    f->table->checksum = f->table->checksum * 31 + slice_hash(buf_slice(out));
    return buf_slice(out);
}

static void add_user_row(void *context, slice from, slice to)
{
    user_file *f = context;
    from = normalize_side(f, from, &f->from);
    to = normalize_side(f, to, &f->to);
    if (!from.len || slice_equals(from, to))
        return;
    equivalents_add(f->table, SECTION_USER, from, to);
    for (size_t len = 0; len < from.len; len++)
        if (from.at[len] == ' ')
            equivalents_add(f->table, SECTION_USER_STARTS, (slice){from.at, len}, slice_of(""));
}

sayso_status equivalents_read(equivalents *e, const char *path, lattice_normalizer *normalize,
                              void *context, sayso_error *error)
{
    user_file f = {.table = e, .normalize = normalize, .context = context};
    sayso_status status = equivalent_file_read(path, add_user_row, &f, error);
    buf_free(&f.normalized);
    buf_free(&f.from);
    buf_free(&f.to);
    return status == SAYSO_OK && e->failed ? error_memory(error) : status;
}

const equivalent *equivalents_find(const equivalents *e, section s, slice from)
{
    uint32_t key;
    unsigned bit = filter_bit(s, from);
    if (!(e->filter[bit / 64] >> bit % 64 & 1))
        return NULL;
    return key_set_find(&e->from[s], from, &key) ? &e->rows.at[e->first_rows[s].at[key] - 1] : NULL;
}

const equivalent *equivalents_match(equivalents *e, section s, slice word, slice *stem)
{
    const equivalent *row = equivalents_find(e, s, word);
    char pattern[MAX_ENDING_BYTES + 1] = "*";
    *stem = (slice){word.at, 0};
    for (size_t len = MAX_ENDING_BYTES; !row && e->first_rows[s].n && len > 1; len--) {
        if (len >= word.len)
            continue;
        stem->len = word.len - len;
        memcpy(pattern + 1, word.at + stem->len, len);
        row = equivalents_find(e, s, (slice){pattern, len + 1});
    }
    return row;
}

void equivalents_add_text(const equivalents *e, const equivalent *row, slice stem, buf *out)
{
    slice text = key_set_at(&e->texts, row->to);
    for (size_t i = 0; i < text.len; i++)
        if (text.at[i] == '*' && stem.len)
            buf_add(out, stem.at, stem.len);
        else
            buf_add_byte(out, text.at[i]);
}

/* Follows the row of the longest "start*", which may stand for the whole word. */
static void respell_start(const equivalents *e, slice word, buf *out)
{
    char pattern[MAX_START_BYTES + 1];
    size_t len = word.len < MAX_START_BYTES ? word.len : MAX_START_BYTES;
    for (memcpy(pattern, word.at, len); e->first_rows[SECTION_SPELLINGS].n && len > 3; len--) {
        pattern[len] = '*';
        const equivalent *row = equivalents_find(e, SECTION_SPELLINGS, (slice){pattern, len + 1});
        if (row) {
            slice start = key_set_at(&e->texts, row->to);
            buf_add(out, start.at, start.len - 1);
            word = (slice){word.at + len, word.len - len};
            break;
        }
    }
    buf_add(out, word.at, word.len);
}

void equivalents_drop_accents(const equivalents *e, slice word, buf *out)
{
    for (size_t pos = 0, start = 0; pos < word.len; start = pos) {
        bool is_ascii = utf8_next(word.at, &pos) < 0x80;
        slice letter = {word.at + start, pos - start};
        const equivalent *row = is_ascii ? NULL : equivalents_find(e, SECTION_ACCENTS, letter);
        letter = row ? key_set_at(&e->texts, row->to) : letter;
        buf_add(out, letter.at, letter.len);
    }
}

void equivalents_respell(equivalents *e, slice word, buf *scratch, buf *out)
{
    buf_clear(&e->pattern);
    buf_clear(scratch);
    equivalents_drop_accents(e, word, &e->pattern);
    if (word.len <= LIMIT_WORD_BYTES && !e->pattern.failed)
        patterns_rewrite(&e->patterns, &e->rules[SECTION_SPELLING_RULES], &e->pattern);
    respell_start(e, buf_slice(&e->pattern), scratch);
    slice stem;
    const equivalent *row = equivalents_match(e, SECTION_SPELLINGS, buf_slice(scratch), &stem);
    if (row)
        equivalents_add_text(e, row, stem, out);
    else
        buf_add(out, scratch->at, scratch->len);
    out->failed |= e->pattern.failed || scratch->failed;
}

void equivalents_free(equivalents *e)
{
    for (size_t s = 0; s < N_SECTIONS; s++) {
        key_set_free(&e->from[s]);
        VEC_FREE(e->first_rows[s]);
        rewrites_free(&e->rules[s]);
    }
    patterns_free(&e->patterns);
    VEC_FREE(e->rows);
    key_set_free(&e->texts);
    buf_free(&e->pattern);
}
