/* Marks that carry meaning: ticks, crosses, task boxes, stars and struck prices. */
#include <stdio.h>

#include "core/markup/markdown/markdown.h"
#include "core/text/utf8.h"

enum { AS_TEXT = 0xFE0E, AS_EMOJI = 0xFE0F, MAX_STARS = 10 };

static bool is_one_of(int32_t c, const char *set)
{
    for (size_t pos = 0; set[pos];)
        if (utf8_next(set, &pos) == c)
            return true;
    return false;
}

/* The character at *at, which moves past it and its variation selector. */
static int32_t next_mark(md_cursor *c, size_t *at)
{
    int32_t mark = md_next_char(c, at);
    size_t end = *at;
    int32_t selector = mark >= 0x2000 ? md_next_char(c, &end) : 0;
    if (selector == AS_TEXT || selector == AS_EMOJI)
        *at = end;
    return mark;
}

static size_t skip_to_text(md_cursor *c, size_t at)
{
    return md_skip(c, at, MD_BLANKS "*_");
}

static bool is_amount(int32_t first)
{
    return unicode_is_in(first, CATEGORY(ND) | CATEGORY(SC));
}

/* ---- Ticks and crosses ---- */

static slice answer(const md_cursor *c, bool is_yes)
{
    const phrasebook *book = &c->settings->book;
    slice own = phrase_of(book, is_yes ? "yes" : "no");
    return own.at ? own : slice_of(is_yes ? book->formats->yes : book->formats->no);
}

/* "Done: Book flights". A language without the word keeps the mark. */
static bool say_label(md_cursor *c, md_move *m, size_t len, slice word, const char *rule)
{
    m->is_unread = !word.len;
    m->wants_space = true;
    m->line.wants_stop = m->line.marks_lead = true;
    if (!word.len) {
        buf_add(c->scratch, c->open.at, len);
        return md_say(c, m, len, rule);
    }
    size_t second = 0;
    buf_add_char(c->scratch, utf8proc_totitle(utf8_next(word.at, &second)));
    buf_add(c->scratch, word.at + second, word.len - second);
    buf_add_byte(c->scratch, ':');
    return md_say(c, m, len, rule);
}

static bool say_task(md_cursor *c, md_move *m, size_t len, bool is_done)
{
    slice word = phrase_of(&c->settings->book, is_done ? "done" : "to-do");
    return say_label(c, m, len, word.at ? word : answer(c, is_done), "task");
}

bool md_find_task_box(md_cursor *c, md_move *m)
{
    if (!m->line.wants_stop || m->line.is_heading || *c->open.at != '[' ||
        !md_is_among(md_peek(c, 1), " xX") || md_peek(c, 2) != ']' ||
        !md_is_among(md_peek(c, 3), MD_BLANKS "\n"))
        return false;
    m->line.mode = MD_TEXT;
    return say_task(c, m, 3, md_peek(c, 1) != ' ');
}

static bool is_same_word(md_cursor *c, slice text, slice word)
{
    utf8_add_lower(c->scratch, text);
    bool is_same = word.len && slice_equals(buf_slice(c->scratch), word);
    c->scratch->len = 0;
    return is_same;
}

/* A mark adds nothing after a whole sentence or beside its own word, nor does a heading's tick. */
static bool find_answer(md_cursor *c, md_move *m, size_t len, bool is_yes)
{
    md_line *line = &m->line;
    slice word = answer(c, is_yes);
    size_t at = skip_to_text(c, len);
    int32_t next = md_next_char(c, &(size_t){at});
    bool is_last = next == '\n' || next == '|' || next == ')' ||
                   unicode_has(next, UNICODE_TERMINAL_PUNCTUATION);
    bool is_first = md_is_first(line);
    bool follows_stop = !is_first && unicode_has(line->last_said, UNICODE_SENTENCE_TERMINAL);
    if ((is_last && follows_stop && line->mode == MD_TEXT) || (is_yes && line->is_heading) ||
        is_same_word(c, md_word_at(c, at), word) || is_same_word(c, md_word_before(c), word)) {
        line->follows_dropped = true;
        return md_leave_gap(m, len, " ", "mark");
    }
    bool follows_word = !is_first && (md_is_word(line->last_said) || line->last_said == ')');
    if (follows_word)
        line->gap = line->marks_lead && !is_last ? ", " : ": ";
    if (!word.len || (!is_last && (!follows_word || line->marks_lead)))
        return say_label(c, m, len, word, "mark");
    buf_add(c->scratch, word.at, word.len);
    buf_add_string(c->scratch, is_last ? "" : ",");
    line->wants_stop |= next == '\n';
    return md_say(c, m, len, "mark");
}

/* ---- Stars ---- */

static bool say_stars(md_cursor *c, md_move *m, size_t len, slice count, size_t n_places)
{
    const phrasebook *book = &c->settings->book;
    slice phrase = phrase_for(book, "stars", count);
    phrase_add(c->scratch, phrase.at ? phrase : slice_of("{1} ★"), count);
    m->is_unread = !phrase.at;
    size_t starts[2] = {0, c->scratch->len};
    if (n_places && (phrase = phrase_of(book, "out-of")).at) {
        buf_printf(c->scratch, "%zu", n_places);
        phrase_fill(c->scratch, phrase, starts, 2);
    }
    return md_say(c, m, len, "stars");
}

/* "4.5 ⭐" and "⭐ 4.5" are ratings. Any other star by itself is one only as an answer. */
static bool find_one_star(md_cursor *c, md_move *m, size_t len)
{
    slice before = md_word_before(c);
    slice phrase = phrase_for(&c->settings->book, "stars", before);
    if (before.len && byte_is_digit(*before.at) && byte_is_digit(before.at[before.len - 1]) &&
        m->line.last_said == before.at[before.len - 1] && phrase.at) {
        phrase_add(c->scratch, phrase, slice_of(""));
        return md_say(c, m, len, "stars");
    }
    size_t start = md_skip(c, len, MD_BLANKS);
    if (md_is_among(md_peek(c, start), "012345") && md_is_among(md_peek(c, start + 1), ".,") &&
        md_skip(c, start + 2, MD_DIGITS) == start + 3 && md_peek(c, start + 3) != '/' &&
        !md_is_word(md_next_char(c, &(size_t){md_skip(c, start + 3, " ")})))
        return say_stars(c, m, start + 3, (slice){c->open.at + start, 3}, 0);
    bool is_answer = m->line.last_said == ':' || (m->line.is_row && md_is_first(&m->line));
    return is_answer && md_is_among(md_peek(c, start), "|(\n") &&
           say_stars(c, m, len, slice_of("1"), 0);
}

static bool find_stars(md_cursor *c, md_move *m)
{
    size_t n_full = 0;
    size_t n_empty = 0;
    bool has_half = false;
    size_t len = 0;
    for (size_t end = 0;; len = end, end += md_peek(c, end) == ' ') {
        int32_t mark = next_mark(c, &end);
        if (is_one_of(mark, "⭐★") && !n_empty && !has_half)
            n_full++;
        else if (is_one_of(mark, "½⯪⯨") && !n_empty && !has_half)
            has_half = true;
        else if (is_one_of(mark, "☆✩"))
            n_empty++;
        else
            break;
    }
    size_t n_places = n_full + has_half + n_empty;
    if (n_places == 1 && n_full && find_one_star(c, m, len))
        return true;
    if (n_places == 1 || n_places > MAX_STARS) {
        m->line.follows_dropped = true;
        return md_leave_gap(m, len, " ", "emoji");
    }
    char count[16];
    (void)snprintf(count, sizeof count, "%zu%s%s", n_full,
                   has_half ? c->settings->book.formats->decimal_sign : "", has_half ? "5" : "");
    if (md_is_word(m->line.last_said) && !md_is_first(&m->line) && md_is_blank_from(c, len))
        m->line.gap = ": ";
    m->line.wants_stop |= md_is_blank_from(c, len);
    return say_stars(c, m, len, slice_of(count), n_empty ? n_places : 0);
}

/* ---- Pictures ---- */

static bool say_word(md_cursor *c, md_move *m, size_t len, slice word)
{
    buf_add(c->scratch, word.at, word.len);
    return word.at && md_say(c, m, len, "mark");
}

bool md_find_mark(md_cursor *c, md_move *m)
{
    if (c->settings->emoji != MD_AUTO || (unsigned char)*c->open.at != 0xE2)
        return false;
    int32_t mark = md_next_char(c, &(size_t){0});
    if (is_one_of(mark, "⭐★☆"))
        return find_stars(c, m);
    if (!is_one_of(mark, "✅✔✓☑❌❎✖✗✘☒☐❤♥"))
        return false;
    size_t len = 0;
    for (size_t end = 0; next_mark(c, &end) == mark;)
        len = end;
    if (is_one_of(mark, "❤♥"))
        return md_is_word(md_next_char(c, &(size_t){skip_to_text(c, len)})) &&
               say_word(c, m, len, md_phrase_for_word(c, "heart-after", md_word_before(c)));
    if (mark == u'✖' && unicode_is_in(m->line.last_said, CATEGORY(ND)) && !md_is_first(&m->line) &&
        is_amount(md_next_char(c, &(size_t){skip_to_text(c, len)})))
        return say_word(c, m, len, slice_of("×"));
    bool is_yes = is_one_of(mark, "✅✔✓☑");
    if (is_one_of(mark, "☐☑") && !m->line.last_said && !m->line.is_row)
        return say_task(c, m, len, is_yes);
    return find_answer(c, m, len, is_yes);
}

/* ---- Struck text ---- */

static void add_without_markup(buf *out, slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!md_is_among(text.at[i], "*_`\\\r"))
            buf_add_byte(out, (char)(text.at[i] == '\n' ? ' ' : text.at[i]));
}

/* The key of the phrase for struck text, or NULL to drop it, or "" if the words around it already
 * say that it no longer holds: "from ~~$99~~ to $79". */
static const char *struck_key(md_cursor *c, const md_move *m, slice text, size_t len)
{
    size_t at = skip_to_text(c, len);
    int32_t next = md_next_char(c, &(size_t){at});
    bool is_price = false;
    bool has_number = false;
    for (size_t pos = 0; pos < text.len;) {
        int32_t sign = utf8_next(text.at, &pos);
        is_price |= unicode_is_in(sign, CATEGORY(SC));
        has_number |= unicode_is_in(sign, CATEGORY(ND));
    }
    if (md_phrase_for_word(c, "before-former", md_word_before(c)).at && !is_amount(next) &&
        (has_number || md_phrase_for_word(c, "after-former", md_word_at(c, at)).at))
        return "";
    if (next == u'→' || md_has(c, at, "->"))
        return has_number ? "" : NULL;
    if (is_price && has_number)
        return is_amount(next) ? "was-now" : "was";
    bool is_alone = md_is_first(&m->line) || m->line.last_said == '.' || m->line.last_said == ':';
    return is_alone && (next == '\n' || next == '|') ? "struck" : NULL;
}

/* Said without its line through it, the "~~$50~~" of "~~$50~~ $30" would be the price. */
bool md_find_struck(md_cursor *c, md_move *m, const char *opener, const char *closer)
{
    size_t start = strlen(opener);
    if (!md_has(c, 0, opener) || md_is_among(md_peek(c, start), "~\n" MD_BLANKS))
        return false;
    size_t end = md_find_text(c, start, LIMIT_MARKDOWN_LINK_BYTES, closer);
    if (!end)
        return false;
    slice text = {c->open.at + start, end - start};
    size_t len = end + strlen(closer);
    const char *key = struck_key(c, m, text, len);
    slice phrase = !key ? (slice){0} : *key ? phrase_of(&c->settings->book, key) : slice_of("{1}");
    if (!phrase.at) {
        m->line.follows_dropped = true;
        return md_drop(m, len, "strikethrough");
    }
    if (*key && md_phrase_for_word(c, "before-former", md_word_before(c)).at &&
        phrase_of(&c->settings->book, "now").at)
        phrase = phrase_of(&c->settings->book, "now");
    else if (*key && !md_is_first(&m->line) && md_is_word(m->line.last_said) &&
             strcmp(key, "was") == 0)
        m->line.gap = ", ";
    add_without_markup(c->scratch, text);
    phrase_fill(c->scratch, phrase, &(size_t){0}, 1);
    if (strcmp(key, "was") == 0 && md_is_word(md_next_char(c, &(size_t){skip_to_text(c, len)})))
        buf_add_byte(c->scratch, ',');
    return md_say(c, m, len, "strikethrough");
}

/* ---- "*67" ---- */

/* A star before a number opens emphasis only if it is seen to close. */
bool md_find_star_code(md_cursor *c, md_move *m)
{
    if (!md_is_among(md_peek(c, 1), MD_DIGITS) || md_is_word(c->before) || c->before == ')' ||
        m->line.n_open_signs[0])
        return false;
    size_t closer = md_find_text(c, 1, LIMIT_MARKDOWN_LINK_BYTES, "*");
    if (closer && !md_is_among(md_peek(c, closer - 1), MD_BLANKS "\n(") &&
        !md_is_among(md_peek(c, closer + 1), MD_DIGITS) &&
        !(md_peek(c, closer + 1) == '*' && md_is_among(md_peek(c, closer + 2), " .,\n")))
        return false;
    size_t end = md_skip(c, 1, MD_DIGITS);
    slice phrase = phrase_of(&c->settings->book, "star-code");
    int next = md_peek(c, end);
    if (!phrase.at || end < 3 || end > 4 || md_is_among(next, "%" MD_LETTERS) ||
        (md_is_among(next, ".,") && md_is_among(md_peek(c, end + 1), MD_DIGITS)))
        return md_keep(c, m, 1);
    for (size_t at = 1; at < end; at++)
        buf_add(c->scratch, (char[]){' ', c->open.at[at]}, 2);
    phrase_fill(c->scratch, phrase, &(size_t){0}, 1);
    return md_say(c, m, end, "star-code");
}
