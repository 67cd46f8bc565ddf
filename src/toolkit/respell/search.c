/* The beam search over the pieces that a word's letters may become. */
#include "toolkit/respell/search.h"

#include <math.h>
#include <unicode/uchar.h>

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
    float by_pieces, of_words_before, score;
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
static size_t find_pieces(const respell_model *model, const spelled *word, size_t i,
                          list_item out[MAX_PIECES + 1], float *unchanged)
{
    list_item all[CHOOSER_MAX_LABELS];
    clues c;
    clues_of_letter(word, i, &c);
    size_t n_all =
        u_isdigit(word->at[i]) ? 0 : chooser_ask(model, respell_list(model, c.keys[0]), &c, all);
    float same = n_all ? MIN_PIECE_CHANCE / 4 : 1;
    size_t n = 0;
    for (size_t k = 0; k < n_all; k++) {
        if (!(all[k].weight >= MIN_PIECE_CHANCE))
            continue;
        if (is_only(respell_label(model, all[k].label), word->at[i]))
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

/* False if a word would be empty. */
static bool add_letter(path *p, const respell_model *model, int32_t c)
{
    if (c == ' ' && !p->in_word)
        return false;
    p->text = key_of(p->text, (uint64_t)c);
    word_start_add(&p->word, model, c);
    p->in_word = c != ' ';
    if (c == ' ') {
        p->of_words_before += word_start_log(&p->word);
        p->word = WORD_START;
    }
    return true;
}

static bool add_piece(path *p, const respell_model *model, int32_t letter, bool is_last)
{
    slice piece = p->piece == SAME ? (slice){0} : respell_label(model, p->piece);
    if (p->piece == SAME && !add_letter(p, model, letter))
        return false;
    for (size_t pos = 0; pos < piece.len;)
        if (!add_letter(p, model, utf8_next(piece.at, &pos)))
            return false;
    if (is_last && !add_letter(p, model, ' '))
        return false;
    p->score = p->by_pieces + VOCABULARY_WEIGHT * (p->of_words_before +
                                                   (p->in_word ? word_start_log(&p->word) : 0));
    return true;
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
    for (size_t i = 0; i < word->n; i++) {
        list_item pieces[MAX_PIECES + 1];
        size_t n_pieces = find_pieces(model, word, i, pieces, &out->unchanged);
        const beam *now = &beams[i];
        beam *next = &beams[i + 1];
        next->n = 0;
        for (size_t from = 0; from < now->n; from++) {
            /* More letters can only lower a score. */
            for (size_t k = 0;
                 k < n_pieces && now->at[from].score + pieces[k].weight > lowest_wanted(next);
                 k++) {
                path p = now->at[from];
                p.from = (uint8_t)from;
                p.piece = pieces[k].label;
                p.by_pieces += pieces[k].weight;
                if (add_piece(&p, model, word->at[i], i + 1 == word->n))
                    offer(next, &p);
            }
        }
    }
    const beam *last = &beams[word->n];
    for (; out->n < last->n && out->n < SEARCH_MAX_FOUND &&
           last->at[out->n].score >= lowest_wanted(last);
         out->n++) {
        out->at[out->n].start = texts->len;
        add_text(texts, model, word, beams, out->n);
        out->at[out->n].len = texts->len - out->at[out->n].start;
        out->at[out->n].by_pieces = last->at[out->n].by_pieces;
    }
}
