/* Letting a word in Latin letters meet its spelling in another script: google, गूगल. Each letter
 * of the other script has a list of Latin spellings, and the word must be made of them in order. */
#include "toolkit/score/scorer.h"

enum {
    MAX_LATIN_BYTES = 63, /* so that a set of places in the word is one number */
    MAX_LETTERS = 64,
    MAX_ROW_LETTERS = 7,
    REACH_STEPS = 16 /* how far apart the two may lie in the plain alignment */
};

/* Unicode lays out nine Indic scripts alike, so one table in Devanagari serves them all. */
enum { FIRST_INDIC = 0x900, END_INDIC = 0xD80, INDIC_BLOCK = 0x80 };
enum { FIRST_ARABIC = 0x620, END_ARABIC = 0x700 };

typedef struct sounded_word {
    buf *text; /* with the marks that grammars/scoring/sounds.txt describes */
    size_t starts[2 * MAX_LETTERS + 4], n_letters;
} sounded_word;

static void add_letter(sounded_word *w, int32_t c)
{
    buf_add_char(w->text, c);
    w->starts[++w->n_letters] = w->text->len;
}

static bool is_indic_consonant(int32_t c)
{
    return (c >= u'क' && c <= u'ह') || (c >= 0x958 && c <= 0x95F);
}

/* A vowel sign or a virama takes the place of a consonant's own vowel. */
static bool replaces_vowel(int32_t c)
{
    return (c >= 0x93E && c <= 0x94D) || c == 0x957;
}

static bool sound_out(const equivalents *e, slice word, sounded_word *w)
{
    bool owes_vowel = false;
    buf_clear(w->text);
    w->starts[0] = w->n_letters = 0;
    add_letter(w, '^');
    for (size_t pos = 0, start = 0, n = 0; pos < word.len; start = pos) {
        int32_t c = utf8_next(word.at, &pos);
        if (++n > MAX_LETTERS)
            return false;
        int32_t shared = c >= FIRST_INDIC && c < END_INDIC ? FIRST_INDIC + c % INDIC_BLOCK : c;
        bool is_nukta = shared == 0x93C;
        if (owes_vowel && !is_nukta && !replaces_vowel(shared))
            add_letter(w, '@');
        owes_vowel = is_nukta ? owes_vowel : is_indic_consonant(shared);
        add_letter(w, equivalents_find(e, SECTION_SOUNDS, (slice){word.at + start, pos - start})
                          ? c
                          : shared);
        if (c >= FIRST_ARABIC && c < END_ARABIC && pos < word.len)
            add_letter(w, '~');
    }
    if (owes_vowel)
        add_letter(w, '@');
    add_letter(w, '$');
    return !w->text->failed;
}

static uint64_t places_after(slice latin, uint64_t places, slice spelling)
{
    uint64_t after = 0;
    for (size_t pos = 0; pos + spelling.len <= latin.len && places >> pos; pos++)
        if (places >> pos & 1 && memcmp(latin.at + pos, spelling.at, spelling.len) == 0)
            after |= (uint64_t)1 << (pos + spelling.len);
    return after;
}

/* reached[i] holds the places in the Latin word that its first i letters can account for. */
static bool is_spelled_as(const equivalents *e, section s, const sounded_word *w, slice latin)
{
    uint64_t reached[COUNT_OF(w->starts)] = {1};
    for (size_t i = 0; i < w->n_letters; i++) {
        for (size_t end = i + 1; reached[i] && end <= w->n_letters && end - i <= MAX_ROW_LETTERS;
             end++) {
            slice letters = {w->text->at + w->starts[i], w->starts[end] - w->starts[i]};
            for (const equivalent *row = equivalents_find(e, s, letters); row;
                 row = equivalents_next(e, row))
                reached[end] |= places_after(latin, reached[i], key_set_at(&e->texts, row->to));
        }
    }
    return reached[w->n_letters] >> latin.len & 1;
}

static bool is_latin(slice word)
{
    for (size_t i = 0; i < word.len; i++)
        if (word.at[i] < 'a' || word.at[i] > 'z')
            return false;
    return word.len <= MAX_LATIN_BYTES;
}

static bool sound_alike(sayso_scorer *s, slice a, slice b)
{
    const equivalents *e = &s->equivalents;
    sounded_word w;
    w.text = &s->scratch[0];
    if (is_latin(a) == is_latin(b))
        return false;
    slice latin = is_latin(a) ? a : b;
    bool is_alike = sound_out(e, is_latin(a) ? b : a, &w) &&
                    (is_spelled_as(e, SECTION_SOUNDS, &w, latin) ||
                     is_spelled_as(e, SECTION_LETTER_NAMES, &w, latin));
    s->words.failed |= w.text->failed;
    return is_alike;
}

bool scorer_pair_scripts(sayso_scorer *s, graph *ref, const graph *hyp)
{
    const symbols *guide = &s->aligner.guide;
    for (size_t i = 0; i < ref->path.n; i++) {
        graph_arc arc = ref->arcs.at[ref->path.at[i]];
        size_t middle = guide->at[i];
        for (size_t j = middle > REACH_STEPS ? middle - REACH_STEPS : 0;
             j < hyp->path.n && j <= middle + REACH_STEPS; j++) {
            const graph_arc *other = &hyp->arcs.at[hyp->path.at[j]];
            if (arc.flags & other->flags & ARC_PAIRED ||
                !sound_alike(s, scorer_word(s, arc.word), scorer_word(s, other->word)))
                continue;
            graph_arc twin = arc;
            twin.key = other->key;
            twin.why = AS_SCRIPTS;
            twin.flags = ARC_MATCH_ONLY;
            graph_add(ref, twin);
        }
    }
    return !s->words.failed;
}
