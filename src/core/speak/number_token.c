/* The marks that join digits into one number. Rules see every space alike, so only here is
 * "12 345" with a thin space known from two numbers side by side. */
#include "core/speak/number_token.h"

enum { GROUP_DIGITS = 3 };

static bool is_grouping_space(int32_t c)
{
    return c == 0xA0 || c == 0x2007 || c == 0x2009 || c == 0x202F;
}

static bool is_zero_at(const shape_matcher *m, size_t pos)
{
    return pack_fold_char(m->pack, utf8_next(m->text.at, &pos)) == '0';
}

/* Counts no further than `most`. */
static int count_digits(shape_matcher *m, size_t pos, int most)
{
    int n = 0;
    for (; n < most && pos < m->text.len; n++)
        if (!(pack_char_flags(m->pack, utf8_next(m->text.at, &pos)) & PACK_CHAR_DIGIT))
            return n;
    m->pending |= n < most && !m->final;
    return n;
}

bool number_token_is_joined(shape_matcher *m, size_t pos)
{
    if (!(pack_flags_before(m->pack, m->text, pos) & PACK_CHAR_DIGIT))
        return false;
    if (pos == m->text.len) {
        m->pending |= !m->final;
        return false;
    }
    int32_t c = utf8_next(m->text.at, &pos);
    if (c == ' ' && pos < m->text.len && !is_zero_at(m, pos))
        return false;
    if (c == ' ' || is_grouping_space(c))
        return count_digits(m, pos, GROUP_DIGITS + 1) == GROUP_DIGITS;
    c = pack_fold_char(m->pack, c);
    return (c == '.' || c == ',') && count_digits(m, pos, 1);
}
