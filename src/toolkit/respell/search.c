/* The beam search over the pieces that a word's letters may become. */
#include "toolkit/respell/search.h"

#include <math.h>
#include <unicode/uchar.h>
#include <utf8proc.h>

#include "core/text/utf8.h"
#include "toolkit/respell/clues.h"

enum { BEAM = 12, MAX_PIECES = 8 };

#define MIN_PIECE_CHANCE 0.001F
#define BEAM_DEPTH 8.0F /* how far below the best score a path may lie */

/* The label of a letter that stays as it is, where the model has none for it. */
#define SAME UINT32_MAX

typedef struct path {
    word_start word;
    uint64_t text; /* a hash */
    float by_pieces, of_words_before, of_letters_before, score;
    bool in_word;
    uint8_t from;
    uint32_t piece;
} path;

typedef struct beam {
    path at[BEAM]; /* the best first */
    size_t n;
} beam;

static bool is_only(slice piece, int32_t c)
{
    size_t pos = 0;
    return piece.len && utf8_next(piece.at, &pos) == c && pos == piece.len;
}

/* Gives the likeliest pieces first, with logarithms as weights. A digit always stays. */
static size_t find_pieces(const respell_model *model, int32_t letter, const clues *c,
                          list_item out[MAX_PIECES + 1], float *unchanged)
{
    list_item all[CHOOSER_MAX_LABELS];
    size_t n_all =
        u_isdigit(letter) ? 0 : chooser_ask(model, respell_list(model, c->keys[0]), c, all);
    float same = n_all ? MIN_PIECE_CHANCE / 4 : 1;
    size_t n = 0;
    for (size_t k = 0; k < n_all; k++) {
        if (!(all[k].weight >= MIN_PIECE_CHANCE))
            continue;
        if (is_only(respell_label(model, all[k].label), letter))
            same = all[k].weight;
        size_t at = n;
        for (all[k].weight = logf(all[k].weight); at && out[at - 1].weight < all[k].weight; at--)
            out[at] = out[at - 1];
        out[at] = all[k];
        n += n < MAX_PIECES;
    }
    *unchanged += logf(same);
    if (!n)
        out[n++] = (list_item){SAME, 0};
    return n;
}

/* A path that is taking a piece. */
typedef struct extension {
    path path;
    slice rest;         /* of the piece */
    float most;         /* its score, if the piece's letters cost nothing */
    bool ends, is_dead; /* a space is still to come after that; a word would be empty */
} extension;

/* Takes the next letter of an extension. False if it has no more. */
static bool take_letter(extension *e, int32_t *c)
{
    size_t len = 0;
    if (e->is_dead || (!e->rest.len && !e->ends))
        return false;
    e->ends &= e->rest.len > 0;
    *c = e->rest.len ? utf8_next(e->rest.at, &len) : ' ';
    e->rest = (slice){e->rest.at + len, e->rest.len - len};
    e->is_dead = *c == ' ' && !e->path.in_word;
    return !e->is_dead;
}

static void finish_letter(path *p, int32_t c)
{
    p->text = key_of(p->text, (uint64_t)c);
    p->in_word = c != ' ';
    if (c == ' ') {
        p->of_words_before += word_start_log(&p->word);
        p->of_letters_before += word_start_letters_log(&p->word);
        p->word = WORD_START;
    }
}

/* Adds the first letter of every piece, then the second, and so on. */
static void add_pieces(extension *all, size_t n_all, const respell_model *model)
{
    extension *open[MAX_WORDS_ABREAST];
    for (size_t i = 0; i < n_all; i++)
        open[i] = &all[i];
    for (size_t n_open = n_all, n; n_open; n_open = n) {
        word_start *words[MAX_WORDS_ABREAST];
        int32_t letters[MAX_WORDS_ABREAST];
        n = 0;
        for (size_t i = 0; i < n_open; i++) {
            if (take_letter(open[i], &letters[n])) {
                words[n] = &open[i]->path.word;
                open[n++] = open[i];
            }
        }
        if (n)
            word_starts_add(model, words, letters, n);
        for (size_t i = 0; i < n; i++)
            finish_letter(&open[i]->path, letters[i]);
    }
}

static float lowest_wanted(const beam *b)
{
    float lowest = b->n ? b->at[0].score - BEAM_DEPTH : -INFINITY;
    return b->n == BEAM && b->at[BEAM - 1].score > lowest ? b->at[BEAM - 1].score : lowest;
}

/* Of two paths with one text, the better stays. */
static void offer(beam *b, const path *p)
{
    if (!(p->score > lowest_wanted(b)))
        return;
    size_t at = 0;
    while (at < b->n && b->at[at].text != p->text)
        at++;
    if (at < b->n && b->at[at].score >= p->score)
        return;
    if (at == BEAM)
        at--;
    else if (at == b->n)
        b->n++;
    for (; at && b->at[at - 1].score < p->score; at--)
        b->at[at] = b->at[at - 1];
    b->at[at] = *p;
}

/* The ways from one beam to the next. */
typedef struct advance {
    const beam *now;
    list_item pieces[MAX_PIECES + 1];
    slice texts[MAX_PIECES];
    size_t n_pieces;
    bool is_last;
    size_t from, piece; /* the next to try */
} advance;

/* Lists the next few ways that may beat a score. More letters can only lower one. */
static size_t list_extensions(advance *a, float lowest, extension *out)
{
    size_t n = 0;
    while (n < MAX_WORDS_ABREAST && a->from < a->now->n) {
        const path *p = &a->now->at[a->from];
        if (a->piece == a->n_pieces || !(p->score + a->pieces[a->piece].weight > lowest)) {
            a->from++;
            a->piece = 0;
            continue;
        }
        list_item piece = a->pieces[a->piece];
        extension *e = &out[n++];
        e->path = *p;
        e->path.from = (uint8_t)a->from;
        e->path.piece = piece.label;
        e->path.by_pieces += piece.weight;
        e->most = p->score + piece.weight;
        e->rest = a->texts[a->piece++];
        e->ends = a->is_last;
        e->is_dead = false;
    }
    return n;
}

static void fill_beam(beam *next, advance *a, const respell_model *model)
{
    extension all[MAX_WORDS_ABREAST];
    next->n = 0;
    for (size_t n; (n = list_extensions(a, lowest_wanted(next), all));) {
        add_pieces(all, n, model);
        for (extension *e = all; e < all + n; e++) {
            path *p = &e->path;
            if (e->is_dead || !(e->most > lowest_wanted(next)))
                continue;
            p->score = p->by_pieces +
                       VOCABULARY_WEIGHT *
                           (p->of_words_before + (p->in_word ? word_start_log(&p->word) : 0));
            offer(next, p);
        }
    }
}

static void add_text(buf *texts, const respell_model *model, const spelled *word, const beam *beams,
                     size_t rank)
{
    uint32_t pieces[LIMIT_RESPELL_WORD_CHARS];
    for (size_t i = word->n; i; i--) {
        pieces[i - 1] = beams[i].at[rank].piece;
        rank = beams[i].at[rank].from;
    }
    for (size_t i = 0; i < word->n; i++) {
        if (pieces[i] == SAME)
            buf_add_char(texts, word->at[i]);
        else
            buf_add_string(texts, respell_label(model, pieces[i]).at);
    }
}

void respell_search(const respell_model *model, const spelled *word, buf *texts, search_found *out)
{
    beam beams[LIMIT_RESPELL_WORD_CHARS + 1];
    beams[0].at[0] = (path){.word = WORD_START};
    beams[0].n = 1;
    *out = (search_found){0};
    clues of_letters[LIMIT_RESPELL_WORD_CHARS];
    for (size_t i = 0, n_clued = 0; i < word->n; i++) {
        for (; n_clued < word->n && n_clued <= i + 1; n_clued++) {
            clues_of_letter(word, n_clued, &of_letters[n_clued]);
            chooser_expect(model, &of_letters[n_clued]);
        }
        advance a;
        a.now = &beams[i];
        a.is_last = i + 1 == word->n;
        a.from = a.piece = 0;
        a.n_pieces = find_pieces(model, word->at[i], &of_letters[i], a.pieces, &out->unchanged);
        utf8proc_uint8_t same[4];
        for (size_t k = 0; k < a.n_pieces; k++)
            a.texts[k] =
                a.pieces[k].label == SAME
                    ? (slice){(const char *)same, (size_t)utf8proc_encode_char(word->at[i], same)}
                    : respell_label(model, a.pieces[k].label);
        fill_beam(&beams[i + 1], &a, model);
    }
    const beam *last = &beams[word->n];
    for (; out->n < last->n && out->n < SEARCH_MAX_FOUND &&
           last->at[out->n].score >= lowest_wanted(last);
         out->n++) {
        out->at[out->n].start = texts->len;
        add_text(texts, model, word, beams, out->n);
        out->at[out->n].len = texts->len - out->at[out->n].start;
        out->at[out->n].as_words = last->at[out->n].of_words_before;
        out->at[out->n].by_letters = last->at[out->n].of_letters_before;
        out->at[out->n].by_pieces = last->at[out->n].by_pieces;
    }
}
