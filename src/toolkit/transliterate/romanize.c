/* From a script to Latin. */
#include "core/text/utf8.h"
#include "toolkit/transliterate/words.h"

typedef struct romanizer {
    const script_table *table, *common;
    buf *out;
    slice last;      /* the Latin letter that was written last */
    bool owes_vowel; /* it is a consonant, and no sign has come yet */
    bool is_bare;    /* it is a consonant without a vowel, and written as: */
    bool is_dead, is_parted;
} romanizer;

/* The last consonant, if it has a dead form that the Latin is to tell from a virama. */
static const glyph *last_with_dead_form(const romanizer *r)
{
    size_t len;
    const glyph *g = r->common ? NULL : script_table_latin(r->table, r->last, &len);
    return g && len == r->last.len && g->dead.at ? g : NULL;
}

static bool needs_colon(const romanizer *r, slice next, glyph_kind kind)
{
    if (!r->table->inherent.at)
        return false;
    if (script_table_merges(r->common ? r->common : r->table, r->last, next))
        return true;
    if (!r->is_bare || (kind != GLYPH_CONSONANT && kind != GLYPH_DEAD))
        return r->is_bare && kind == GLYPH_VOWEL;
    const glyph *consonant = last_with_dead_form(r);
    return consonant ? r->is_dead == glyph_conjoins(consonant, next) : r->is_parted;
}

static void add(romanizer *r, slice latin)
{
    buf_add(r->out, latin.at, latin.len);
    r->last = latin;
    r->owes_vowel = r->is_bare = r->is_dead = r->is_parted = false;
}

static void pay_vowel(romanizer *r)
{
    if (r->owes_vowel)
        add(r, r->table->inherent);
}

static void put_letter(romanizer *r, slice latin, glyph_kind kind)
{
    pay_vowel(r);
    if (needs_colon(r, latin, kind))
        buf_add_byte(r->out, ':');
    add(r, latin);
    r->owes_vowel = kind == GLYPH_CONSONANT;
    r->is_bare = r->is_dead = kind == GLYPH_DEAD;
}

static void put_glyph(romanizer *r, const glyph *g, bool is_first, bool is_last)
{
    slice latin = is_first && g->first.at              ? g->first
                  : is_last && !is_first && g->last.at ? g->last
                                                       : g->other;
    switch (g->kind) {
    case GLYPH_SILENT:
        break;
    case GLYPH_VIRAMA:
        r->is_bare |= r->owes_vowel;
        r->owes_vowel = false;
        if (latin.len && r->is_bare && last_with_dead_form(r))
            add(r, latin);
        break;
    case GLYPH_VOWEL_SIGN:
        /* With no consonant to stand on, it is given as its vowel. */
        if (r->owes_vowel)
            add(r, latin);
        else
            put_letter(r, latin, GLYPH_VOWEL);
        break;
    case GLYPH_DOUBLING:
        buf_add(r->out, r->last.at, r->last.len);
        add(r, latin);
        break;
    default:
        put_letter(r, latin, g->kind);
    }
}

void romanize_word(const script_table *t, const script_table *common, slice word, buf *out)
{
    romanizer r = {.table = t, .common = common, .out = out, .last = slice_of("")};
    for (size_t pos = 0, len; pos < word.len; pos += len) {
        slice rest = {word.at + pos, word.len - pos};
        const glyph *g = script_table_native(t, rest, pos == 0, &len);
        if (g) {
            put_glyph(&r, g, pos == 0, len == rest.len);
            continue;
        }
        len = 0;
        int32_t c = utf8_next(rest.at, &len);
        if (c == ZERO_WIDTH_NON_JOINER)
            r.is_parted = r.is_bare;
        else if (c != ZERO_WIDTH_JOINER)
            put_letter(&r, (slice){rest.at, len}, GLYPH_LETTER);
    }
    pay_vowel(&r);
}
