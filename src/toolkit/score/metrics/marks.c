/* Errors of punctuation and of case, which the word error rate sets aside. The texts are aligned as
 * they are written, with every mark standing for any other, after Meister and others (2023). */
#include <unicode/uchar.h>

#include "core/text/error.h"
#include "toolkit/score/scorer.h"

static bool is_in_word(int32_t c)
{
    return U_GET_GC_MASK(c) & (U_GC_L_MASK | U_GC_M_MASK | U_GC_N_MASK | U_GC_CF_MASK);
}

/* Those that end a sentence or a clause, in any script; not quotes, brackets or dashes. */
static bool is_mark(int32_t c)
{
    return u_hasBinaryProperty(c, UCHAR_TERMINAL_PUNCTUATION) || c == u'…';
}

static int32_t char_at(slice text, size_t pos)
{
    return pos < text.len ? utf8_next(text.at, &pos) : ' ';
}

/* The length of the word or run of marks at the start of the text; or 0. A mark inside a word, as
 * in 3.5 or "don't", belongs to it. */
static size_t piece_len(slice text)
{
    size_t end = 0;
    bool is_word = is_in_word(char_at(text, 0));
    for (size_t pos = 0; pos < text.len; end = pos) {
        int32_t c = utf8_next(text.at, &pos);
        bool is_inner = (c == '\'' || c == '.' || c == ':' ||
                         (c == ',' && end && byte_is_digit(text.at[end - 1]))) &&
                        is_in_word(char_at(text, pos));
        if (is_word ? !is_in_word(c) && !is_inner : !is_mark(c))
            break;
    }
    return end;
}

/* Lists each piece as it is written, and its key: a word in lower case, and any mark as a full
 * stop. */
static void list_pieces(sayso_scorer *s, slice text, symbols *written, symbols *keys)
{
    written->n = keys->n = 0;
    while (text.len && !s->words.failed) {
        slice piece = {text.at, piece_len(text)};
        size_t len = piece.len;
        if (len) {
            buf_clear(&s->text);
            utf8_add_lower(&s->text, is_mark(char_at(piece, 0)) ? slice_of(".") : piece);
            s->words.failed |= s->text.failed || !VEC_PUSH(*written, scorer_number(s, piece)) ||
                               !VEC_PUSH(*keys, scorer_number(s, buf_slice(&s->text)));
        } else {
            utf8_next(text.at, &len);
        }
        text = (slice){text.at + len, text.len - len};
    }
}

static bool has_case(slice word)
{
    for (size_t pos = 0; pos < word.len;)
        if (u_hasBinaryProperty(utf8_next(word.at, &pos), UCHAR_CASED))
            return true;
    return false;
}

static void count_step(const sayso_scorer *s, bool is_match, uint32_t ref, uint32_t hyp,
                       uint64_t *n)
{
    if (is_mark(char_at(scorer_word(s, ref), 0)) || is_mark(char_at(scorer_word(s, hyp), 0))) {
        n[COUNT_MARKS]++;
        n[COUNT_MARK_ERRORS] += ref != hyp;
    } else if (is_match && has_case(scorer_word(s, ref))) {
        n[COUNT_CASED_WORDS]++;
        n[COUNT_CASE_ERRORS] += ref != hyp;
    }
}

sayso_status marks_count(sayso_scorer *s, slice ref, slice hyp, sayso_counts *out,
                         sayso_error *error)
{
    aligner *a = &s->aligner;
    list_pieces(s, ref, &s->left, &a->ref_keys);
    list_pieces(s, hyp, &s->right, &a->hyp_keys);
    sayso_status status =
        s->words.failed ? error_memory(error) : align_words(a, key_set_size(&s->words), error);
    size_t i = 0;
    size_t j = 0;
    for (const word_edit *e = a->edits.at; status == SAYSO_OK && a->edits.n; e++, a->edits.n--)
        count_step(s, e->kind == SAYSO_EDIT_MATCH, e->ref == NO_WORD ? NO_WORD : s->left.at[i++],
                   e->hyp == NO_WORD ? NO_WORD : s->right.at[j++], out->n);
    return status;
}
