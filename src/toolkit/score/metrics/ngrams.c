/* The statistics of BLEU and chrF, counted as sacreBLEU's defaults count them. */
#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/scorer.h"

static void replace_all(buf *text, const char *from, const char *to)
{
    size_t n_from = strlen(from);
    size_t len = 0;
    for (size_t i = 0; i < text->len;) {
        if (text->at[i] != *from || text->len - i < n_from ||
            memcmp(text->at + i, from, n_from) != 0) {
            text->at[len++] = text->at[i++];
            continue;
        }
        for (const char *c = to; *c; c++)
            text->at[len++] = *c;
        i += n_from;
    }
    text->len = len;
}

/* One of the passes of mteval-v13a over pairs of characters: "a.b" is parted, and "3.5" is not. */
static void part_pairs(const buf *in, int pass, buf *out)
{
    buf_clear(out);
    for (size_t i = 0; i < in->len; i++) {
        char a = in->at[i];
        char b = i + 1 < in->len ? in->at[i + 1] : '0';
        bool parts = pass == 0   ? !byte_is_digit(a) && (b == '.' || b == ',')
                     : pass == 1 ? (a == '.' || a == ',') && !byte_is_digit(b)
                                 : byte_is_digit(a) && b == '-';
        if (parts)
            buf_add(out, (char[]){' ', a, ' ', b, ' '} + (pass != 1), 4);
        else
            buf_add_byte(out, a);
        i += parts;
    }
    out->failed |= in->failed;
}

static bool list_tokens(sayso_scorer *s, slice text, symbols *out)
{
    static const char *const escapes[][2] = {{"<skipped>", ""}, {"-\n", ""},   {"&quot;", "\""},
                                             {"&amp;", "&"},    {"&lt;", "<"}, {"&gt;", ">"}};
    buf *a = &s->text;
    buf *b = &s->phrase;
    buf_clear(a);
    buf_clear(b);
    buf_add_byte(a, ' ');
    scorer_normalize(s, text, a);
    buf_add_byte(a, ' ');
    for (size_t i = 0; i < COUNT_OF(escapes); i++)
        replace_all(a, escapes[i][0], escapes[i][1]);
    for (size_t i = 0; i < a->len; i++)
        if (a->at[i] && strchr("{|}~[\\]^_`!\"#$%&()*+:;<=>?@/", a->at[i]))
            buf_add(b, (char[]){' ', a->at[i], ' '}, 3);
        else
            buf_add_byte(b, a->at[i]);
    b->failed |= a->failed;
    part_pairs(b, 0, a);
    part_pairs(a, 1, b);
    part_pairs(b, 2, a);
    out->n = 0;
    for (slice rest = buf_slice(a), word; !a->failed && spaces_next_word(&rest, &word);)
        if (!VEC_PUSH(*out, vocabulary_add(&s->words, s->recent, word)))
            return false;
    return !a->failed && !s->words.failed;
}

static bool list_chars(sayso_scorer *s, slice text, symbols *out)
{
    buf_clear(&s->text);
    scorer_normalize(s, text, &s->text);
    if (s->text.failed || !VEC_RESERVE(*out, s->text.len))
        return false;
    out->n = 0;
    for (size_t pos = 0; pos < s->text.len;) {
        int32_t c = utf8_next(s->text.at, &pos);
        if (!spaces_has(c))
            out->at[out->n++] = (uint32_t)c;
    }
    return true;
}

/* s->tallies has these for each n-gram of the hypothesis. */
enum { IN_HYP, IN_THIS_REF, MOST_IN_A_REF, N_TALLIES };

static bool tally_hyp(sayso_scorer *s, const symbols *hyp, size_t order)
{
    key_set_clear(&s->ngrams);
    s->tallies.n = 0;
    if (!VEC_RESERVE(s->tallies, hyp->n * order * N_TALLIES + 1))
        return false;
    memset(s->tallies.at, 0, hyp->n * order * N_TALLIES * sizeof *s->tallies.at);
    for (size_t i = 0; i < hyp->n; i++)
        for (size_t n = 1; n <= order && i + n <= hyp->n; n++)
            s->tallies.at[key_set_add(&s->ngrams, hyp->at + i, n * sizeof *hyp->at) * N_TALLIES]++;
    return !s->ngrams.failed;
}

/* Adds the matches that this reference brings beyond those of the ones before it, if `pools`. */
static void tally_ref(sayso_scorer *s, const symbols *ref, size_t order, bool pools,
                      uint64_t *matches)
{
    for (uint32_t i = 0; i < key_set_size(&s->ngrams); i++) {
        s->tallies.at[i * N_TALLIES + IN_THIS_REF] = 0;
        s->tallies.at[i * N_TALLIES + MOST_IN_A_REF] *= pools;
    }
    for (size_t i = 0; i < ref->n; i++) {
        uint32_t ngram;
        for (size_t n = 1;
             n <= order && i + n <= ref->n &&
             key_set_find(&s->ngrams, (slice){(const char *)(ref->at + i), n * sizeof *ref->at},
                          &ngram);
             n++) {
            uint32_t *tally = &s->tallies.at[ngram * N_TALLIES];
            if (++tally[IN_THIS_REF] > tally[MOST_IN_A_REF])
                matches[n - 1] += ++tally[MOST_IN_A_REF] <= tally[IN_HYP];
        }
    }
}

static size_t n_ngrams(const symbols *text, size_t order)
{
    return text->n < order ? 0 : text->n - order + 1;
}

bool ngrams_count_bleu(sayso_scorer *s, const utterance *refs, size_t n_refs, slice hyp,
                       sayso_counts *out)
{
    if (!list_tokens(s, hyp, &s->right) || !tally_hyp(s, &s->right, BLEU_ORDER))
        return false;
    for (size_t i = 0; i < BLEU_ORDER; i++)
        out->n[COUNT_BLEU_NGRAMS + i] = n_ngrams(&s->right, i + 1);
    for (size_t r = 0, nearest = SIZE_MAX; r < n_refs; r++) {
        if (!list_tokens(s, refs[r].text, &s->left))
            return false;
        tally_ref(s, &s->left, BLEU_ORDER, true, out->n + COUNT_BLEU_MATCHES);
        /* The length that counts is the nearest, and of two such the shorter. */
        size_t gap = s->left.n > s->right.n ? 2 * (s->left.n - s->right.n) + 1
                                            : 2 * (s->right.n - s->left.n);
        if (gap < nearest) {
            nearest = gap;
            out->n[COUNT_BLEU_REF_WORDS] = s->left.n;
        }
    }
    return true;
}

bool ngrams_count_chrf(sayso_scorer *s, const utterance *refs, size_t n_refs, slice hyp,
                       sayso_counts *out)
{
    if (!list_chars(s, hyp, &s->right) || !tally_hyp(s, &s->right, CHRF_ORDER))
        return false;
    for (size_t r = 0; r < n_refs; r++) {
        sayso_counts counts = {0};
        if (!list_chars(s, refs[r].text, &s->left))
            return false;
        tally_ref(s, &s->left, CHRF_ORDER, false, counts.n + COUNT_CHRF_MATCHES);
        for (size_t i = 0; i < CHRF_ORDER && i < s->left.n; i++) {
            counts.n[COUNT_CHRF_REF + i] = n_ngrams(&s->left, i + 1);
            counts.n[COUNT_CHRF_HYP + i] = n_ngrams(&s->right, i + 1);
        }
        if (!r || counts_metric(&counts, METRIC_CHRF) > counts_metric(out, METRIC_CHRF))
            memcpy(out->n + COUNT_CHRF_MATCHES, counts.n + COUNT_CHRF_MATCHES,
                   (COUNT_END - COUNT_CHRF_MATCHES) * sizeof *out->n);
    }
    return true;
}
