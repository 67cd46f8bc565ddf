/* Sets of characters, and the folding by which rules see many characters as one. */
#include <unicode/uchar.h>
#include <unicode/ustring.h>

#include "compiler/syntax/grammar.h"
#include "core/text/unicode.h"
#include "core/text/utf8.h"

int32_t grammar_fold(const grammar *g, int32_t c)
{
    if (c < 0x80 || g->scripts.text)
        return c;
    VEC_EACH (fold, g->folds)
        if (fold->from == c)
            return fold->to;
    if (u_charType(c) == U_DECIMAL_DIGIT_NUMBER)
        return '0' + u_charDigitValue(c);
    return u_charType(c) == U_SPACE_SEPARATOR ? ' ' : c;
}

const char *grammar_fold_text(const grammar *g, const char *text)
{
    buf folded = {0};
    for (size_t pos = 0; text[pos];)
        buf_add_char(&folded, grammar_fold(g, utf8_next(text, &pos)));
    return finish_text(&folded);
}

charset *grammar_charset(grammar *g, const char *source, USet *members)
{
    struct dict_entry *entry = dict_entry(&g->charsets, slice_of(source));
    if (entry->pointer) {
        uset_close(members);
        return entry->pointer;
    }
    charset *set = entry->pointer = allocate(1, sizeof *set);
    uset_remove(members, 0);
    uset_removeRange(members, 0xD800, 0xDFFF);
    *set = (charset){.members = members, .source = source};
    return set;
}

USet *unicode_set(const char *icu_pattern)
{
    UChar pattern[512];
    int32_t len;
    UErrorCode status = U_ZERO_ERROR;
    u_strFromUTF8(pattern, COUNT_OF(pattern), &len, icu_pattern, -1, &status);
    USet *set = U_SUCCESS(status) ? uset_openPattern(pattern, len, &status) : NULL;
    return U_SUCCESS(status) ? set : NULL;
}

USet *unicode_word_letters(void)
{
    enum { END_OF_LETTERS = 0x40000 };
    USet *set = unicode_set("[\\p{L}\\p{M}\\u200C\\u200D]");
    if (!set)
        out_of_memory();
    for (int32_t first = 0, end; first < END_OF_LETTERS; first = end + 1) {
        for (end = first; unicode_is_unspaced(end);)
            end++;
        if (end > first)
            uset_removeRange(set, first, end - 1);
    }
    return set;
}

void cut_at_edges(char *is_edge, const USet *set)
{
    for (int32_t i = 0; i < uset_getItemCount(set); i++) {
        UChar32 first;
        UChar32 last;
        UErrorCode status = U_ZERO_ERROR;
        uset_getItem(set, i, &first, &last, NULL, 0, &status);
        is_edge[first] = is_edge[last + 1] = 1;
    }
}

void add_pcre_char(buf *source, int32_t c)
{
    if ((c >= '0' && c <= '9') || ((c | 0x20) >= 'a' && (c | 0x20) <= 'z' && c < 0x80))
        buf_add_byte(source, (char)c);
    else
        buf_printf(source, "\\x{%x}", (unsigned)c);
}
