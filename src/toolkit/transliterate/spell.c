/* From Latin to an Indic script. */
#include "core/text/utf8.h"
#include "toolkit/transliterate/words.h"

/* How often a letter may be put off to its nearest: ǣ, æ, ê, ē. */
enum { MAX_DEPTH = 6 };

typedef struct speller {
    const script_table *table;
    buf *out;
    const glyph *consonant; /* it has not been written, since its form depends on what follows */
    bool has_colon;         /* one came after it */
    bool is_from_script, is_inside;
} speller;

static void add(speller *s, slice text)
{
    buf_add(s->out, text.at, text.len);
}

/* Writes the waiting consonant without a vowel. `next` is a consonant that follows, or NULL. */
static void put_bare(speller *s, const glyph *next, slice next_latin)
{
    const glyph *c = s->consonant;
    if (!c)
        return;
    if (c->dead.at && (!next || glyph_conjoins(c, next_latin) == s->has_colon)) {
        add(s, c->dead);
    } else {
        bool is_parted = next && s->has_colon && !c->dead.at;
        add(s, c->other);
        add(s, next && next->link.at && !is_parted ? next->link : s->table->virama);
        if (is_parted)
            buf_add_char(s->out, ZERO_WIDTH_NON_JOINER);
    }
    s->consonant = NULL;
    s->has_colon = false;
}

static bool put_text(speller *s, slice text, int depth);

static bool put_vowel(speller *s, const glyph *g, slice latin, int depth)
{
    bool is_sign = s->consonant && !s->has_colon;
    if (is_sign ? !g->sign.at : !g->other.len)
        return g->instead.at && put_text(s, g->instead, depth + 1);
    if (is_sign)
        add(s, s->consonant->other);
    else
        put_bare(s, NULL, latin);
    s->consonant = NULL;
    add(s, is_sign ? g->sign : g->other);
    return true;
}

static bool put_glyph(speller *s, const glyph *g, slice latin, int depth)
{
    slice usual = s->consonant ? g->after_consonant : g->after_vowel;
    if (s->is_from_script && s->is_inside && usual.at)
        return put_text(s, usual, depth + 1);
    if (g->kind == GLYPH_NEAREST)
        return put_text(s, g->other, depth + 1);
    s->is_inside = true;
    if (g->kind == GLYPH_VOWEL)
        return put_vowel(s, g, latin, depth);
    put_bare(s, g->kind == GLYPH_CONSONANT ? g : NULL, latin);
    if (g->kind == GLYPH_CONSONANT)
        s->consonant = g;
    else
        add(s, g->other);
    return true;
}

static void put_colon(speller *s, slice before, slice after)
{
    size_t len;
    if (script_table_latin(s->table, after, &len) &&
        script_table_merges(s->table, before, (slice){after.at, len}))
        return;
    if (s->consonant)
        s->has_colon = true;
    else if (!s->is_from_script)
        buf_add_byte(s->out, ':');
}

static bool put_text(speller *s, slice text, int depth)
{
    static const slice apostrophe = {"’", sizeof "’" - 1};
    slice last = {0};
    for (size_t pos = 0, len; pos < text.len; pos += len) {
        slice rest = {text.at + pos, text.len - pos};
        const glyph *g = script_table_latin(s->table, rest, &len);
        if (g) {
            last = (slice){rest.at, len};
            if (depth > MAX_DEPTH || !put_glyph(s, g, last, depth))
                return false;
            continue;
        }
        len = 0;
        utf8_next(rest.at, &len);
        slice sign = {rest.at, len};
        if (*rest.at == ':') {
            put_colon(s, last, (slice){rest.at + 1, rest.len - 1});
        } else if (slice_equals(sign, apostrophe) || (*rest.at >= '0' && *rest.at <= '9')) {
            put_bare(s, NULL, sign);
            add(s, sign);
        } else {
            return false;
        }
    }
    return true;
}

bool spell_word(const script_table *t, slice word, bool is_from_script, buf *out)
{
    speller s = {.table = t, .out = out, .is_from_script = is_from_script};
    if (!put_text(&s, word, 0))
        return false;
    put_bare(&s, NULL, word);
    return true;
}
