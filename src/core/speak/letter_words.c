/* Keeping a voice from saying a spelled letter as a word. */
#include "core/speak/letter_words.h"

#include "core/text/error.h"

static bool is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static bool is_lone_capital(slice words, size_t pos)
{
    return pos < words.len && is_capital(words.at[pos]) && (!pos || words.at[pos - 1] == ' ') &&
           (pos + 1 == words.len || words.at[pos + 1] == ' ' || words.at[pos + 1] == ',' ||
            words.at[pos + 1] == '\'');
}

static bool is_space_at(slice words, size_t pos)
{
    return pos < words.len && words.at[pos] == ' ';
}

/* What the grammar says for a letter that stands alone, in the style that respells. */
static sayso_status respell(letter_marker *m, const language *lang, slice letter, slice *said,
                            sayso_error *error)
{
    candidate span;
    m->respelling = *lang;
    m->respelling.preferred_class = (slice){0};
    language_choose(&lang->pack, slice_of(LETTERS_RESPELLED), true, &m->respelling.style);
    classifier_begin(&m->classifier, &m->respelling, letter, true);
    sayso_status status = classifier_next_by_grammar(&m->classifier, 0, letter.len, &span, error);
    *said = status == SAYSO_OK && span.rule ? span.spoken : letter;
    return status;
}

static uint32_t bit_of(char capital)
{
    return (uint32_t)1 << (capital - 'A');
}

/* Sets *has_any, and makes sure that m->are_words answers for every letter of these words. */
static sayso_status find_letter_words(letter_marker *m, const language *lang, slice words,
                                      bool *has_any, sayso_error *error)
{
    *has_any = false;
    if (m->asked_of != lang->pack.info)
        m->asked = m->are_words = 0;
    m->asked_of = lang->pack.info;
    for (size_t pos = 0; pos < words.len; pos++) {
        if (!is_lone_capital(words, pos))
            continue;
        slice letter = {words.at + pos, 1};
        uint32_t bit = bit_of(*letter.at);
        if (!(m->asked & bit)) {
            slice said;
            sayso_status status = respell(m, lang, letter, &said, error);
            if (status != SAYSO_OK)
                return status;
            m->asked |= bit;
            m->are_words |= slice_equals(said, letter) ? 0 : bit;
        }
        *has_any |= (m->are_words & bit) != 0;
    }
    return SAYSO_OK;
}

static bool is_letter_word(const letter_marker *m, slice words, size_t pos)
{
    return is_lone_capital(words, pos) && m->are_words & bit_of(words.at[pos]);
}

/* A hyphen after the letter is enough, and `write` takes it for a space. It is no help to the last
 * letter of a reading, nor to one that has a hyphen before it: those need the dots of "F.A.A". */
static void join_run(const letter_marker *m, slice words, size_t first, size_t last, char *out)
{
    bool needs_dots = last + 1 == words.len && is_letter_word(m, words, last);
    for (size_t pos = first; pos < last; pos += 2)
        needs_dots |= is_letter_word(m, words, pos) && is_letter_word(m, words, pos + 2);
    for (size_t pos = first; pos <= last && is_space_at(words, pos + 1); pos += 2) {
        if (needs_dots && first < last)
            out[pos + 1] = pos < last ? '.' : ' ';
        else if (is_letter_word(m, words, pos))
            out[pos + 1] = '-';
    }
}

static void join(letter_marker *m, slice words)
{
    buf_add(&m->marked, words.at, words.len);
    for (size_t pos = 0; pos < words.len && !m->marked.failed; pos++) {
        if (!is_lone_capital(words, pos))
            continue;
        size_t first = pos;
        while (is_lone_capital(words, pos + 2))
            pos += 2;
        join_run(m, words, first, pos, m->marked.at);
    }
}

static sayso_status respell_all(letter_marker *m, const language *lang, slice words,
                                sayso_error *error)
{
    sayso_status status = SAYSO_OK;
    for (size_t pos = 0; status == SAYSO_OK && pos < words.len; pos++) {
        slice said = {words.at + pos, 1};
        if (is_letter_word(m, words, pos))
            status = respell(m, lang, said, &said, error);
        buf_add(&m->marked, said.at, said.len);
    }
    return status;
}

sayso_status letters_mark(letter_marker *m, const language *lang, slice *words, sayso_error *error)
{
    bool has_any;
    sayso_status status = find_letter_words(m, lang, *words, &has_any, error);
    if (status != SAYSO_OK || !has_any)
        return status;
    buf_clear(&m->marked);
    if (lang->respells_letters)
        status = respell_all(m, lang, *words, error);
    else
        join(m, *words);
    *words = buf_slice(&m->marked);
    return status == SAYSO_OK && m->marked.failed ? error_memory(error) : status;
}

void letter_marker_free(letter_marker *m)
{
    classifier_free(&m->classifier);
    buf_free(&m->marked);
}
