/* Finding the spans of spoken text. An index of words tells which rules to try at a word. */
#include "core/write/hear.h"

#include <utf8proc.h>

#include "core/speak/classify.h"
#include "core/text/ascii.h"
#include "core/text/error.h"

static bool is_letter_byte(char byte)
{
    return (unsigned char)byte >= 0x80 || (unsigned)((byte | 0x20) - 'a') < 26;
}

/* False, with nothing done, unless all eight are ASCII and none is a hyphen. */
static inline bool lower_eight(const char *text, char *words)
{
    uint64_t bytes = ascii_load(text);
    if (bytes & ASCII_EACH(0x80) || ascii_between(bytes, '-', '-'))
        return false;
    bytes |= ascii_between(bytes, 'A', 'Z') >> 2;
    memcpy(words, &bytes, sizeof bytes);
    return true;
}

/* Every character keeps its length, so that offsets in the words are offsets in the text. */
static void make_words(const pack *p, slice text, char *words)
{
    for (size_t pos = 0; pos < text.len;) {
        if (text.len - pos >= 8 && lower_eight(text.at + pos, words + pos)) {
            pos += 8;
            continue;
        }
        char byte = text.at[pos];
        if ((unsigned char)byte < 0x80) {
            words[pos] = (char)(byte + ((unsigned)(byte - 'A') < 26) * ('a' - 'A'));
            if (byte == '-' && pos && pos + 1 < text.len && is_letter_byte(text.at[pos - 1]) &&
                is_letter_byte(text.at[pos + 1]))
                words[pos] = ' ';
            pos++;
            continue;
        }
        size_t start = pos;
        int32_t c = utf8_next(text.at, &pos);
        utf8proc_uint8_t lower[4];
        if (pack_fold_char(p, c) == ' ')
            memset(words + start, ' ', pos - start);
        else if ((size_t)utf8proc_encode_char(utf8proc_tolower(c), lower) == pos - start)
            memcpy(words + start, lower, pos - start);
        else
            memcpy(words + start, text.at + start, pos - start);
    }
}

/* False if memory ran out. */
static bool learn_language(hearer *h, const language *lang)
{
    const pack *p = &lang->pack;
    memset(h->ending_numbers, 0, sizeof h->ending_numbers);
    h->plans.n = h->after_endings.n = 0;
    for (uint32_t i = 0; i < p->counts[PACK_RULES]; i++)
        if (!VEC_PUSH(h->plans, hear_plan(lang, &p->rules[i])))
            return false;
    listener_free(&h->listener);
    h->asked.n = 0;
    for (uint32_t i = 0; h->modes && i < p->counts[PACK_RULES]; i++)
        if (p->rules[i].flags & h->modes && !VEC_PUSH(h->asked, &p->rules[i]))
            return false;
    h->link_shape = 0;
    for (uint32_t i = 0; i < p->counts[PACK_CONDITIONS]; i++)
        if (p->conditions[i].negated == PACK_CONDITION_LINKS)
            h->link_shape = p->conditions[i].shape;
    return true;
}

/* A hyphen that ends an open text may yet turn out to join two words. */
static slice without_last_hyphen(slice text, bool final)
{
    text.len -= !final && text.len && text.at[text.len - 1] == '-';
    return text;
}

void hearer_begin(hearer *h, const language *lang, slice text, bool final)
{
    const pack *p = &lang->pack;
    h->lang = h->lang == lang || learn_language(h, lang) ? lang : NULL;
    text = without_last_hyphen(text, final);
    h->shapes.pack = p;
    h->shapes.text = text;
    h->shapes.final = final;
    buf_clear(&h->words);
    h->chosen.n = 0;
    h->shapes.failed = !h->lang || !buf_reserve(&h->words, text.len + 8) ||
                       !VEC_RESERVE(h->needs, p->counts[PACK_RULES] + 1);
    if (h->shapes.failed)
        return;
    memset(h->needs.at, 0, p->counts[PACK_RULES] * sizeof *h->needs.at);
    make_words(p, text, h->words.at);
    memset(h->words.at + text.len, 0, 8);
    h->words.len = text.len;
    h->batch_end = h->run_end = 0;

    /* A run, a span after it, and then a match of the user's lexicon that could cut it short. */
    size_t full_view =
        (lang->lexicon ? 3 * LIMIT_SPAN_BYTES : 2 * LIMIT_SPAN_BYTES) + LIMIT_CONTEXT_BYTES;
    h->in_sight = text.len;
    while (!final && h->in_sight && text.len - h->in_sight < full_view &&
           text.at[h->in_sight - 1] != '\n')
        h->in_sight--;
    h->last_word = text.len;
    while (h->last_word > h->in_sight && pack_flags_before(p, text, h->last_word) & PACK_CHAR_WORD)
        utf8_previous(text.at, &h->last_word);
}

/* If the word may be still to come, the rule is tried to see whether that would matter. */
static bool may_have_needed_word(hearer *h, const pack_rule *rule, size_t pos)
{
    const pack *p = &h->lang->pack;
    const char *word = pack_string(p, rule->needed_word);
    heard_need *need = &h->needs.at[rule - p->rules];
    if (need->at <= pos || need->from > pos)
        *need = (heard_need){pos, buf_find(&h->words, pos + 1, word)};
    if (need->at < h->words.len)
        return need->at - pos < LIMIT_REACH_BYTES;
    h->is_trial = pos >= h->in_sight && h->words.len - pos < LIMIT_REACH_BYTES + strlen(word);
    return h->is_trial;
}

static inline size_t skip_letters(const pack *p, slice text, size_t pos)
{
    for (size_t next = pos; pos < text.len; pos = next)
        if (!(pack_char_flags(p, utf8_next(text.at, &next)) & PACK_CHAR_WORD))
            break;
    return pos;
}

static inline size_t skip_to_word(const pack *p, slice text, size_t pos)
{
    for (size_t next = pos; pos < text.len; pos = next)
        if (pack_char_flags(p, utf8_next(text.at, &next)) & (PACK_CHAR_WORD | PACK_CHAR_UNSPACED))
            break;
    return pos;
}

static inline const pack_word *entry_of(const pack *p, uint64_t head, size_t len)
{
    return &p->spoken_words[p->word_buckets[pack_hash_head(ascii_first(head, len),
                                                           PACK_WORD_BITS)]];
}

/* Looks up the word at *pos, and moves past it. Eight bytes can be read anywhere in the words. */
static inline const pack_word *take_word(const pack *p, slice words, size_t *pos)
{
    size_t start = *pos;
    uint64_t head = ascii_load(words.at + start);
    size_t n_small = ascii_count_small(head);
    *pos = start + n_small;
    if (words.at[*pos] != ' ')
        *pos = skip_letters(p, words, *pos);
    if (*pos == start)
        utf8_next(words.at, pos); /* an unspaced letter */
    return entry_of(p, head, *pos - start);
}

/* The loops here are written out, so that any compiler keeps a set in registers. */
_Static_assert(PACK_RULE_SET_WORDS == 4, "every word of a set is listed");

static inline pack_rule_set either(pack_rule_set a, pack_rule_set b)
{
    return (pack_rule_set){{a.bits[0] | b.bits[0], a.bits[1] | b.bits[1], a.bits[2] | b.bits[2],
                            a.bits[3] | b.bits[3]}};
}

static inline pack_rule_set both(pack_rule_set a, pack_rule_set b)
{
    return (pack_rule_set){{a.bits[0] & b.bits[0], a.bits[1] & b.bits[1], a.bits[2] & b.bits[2],
                            a.bits[3] & b.bits[3]}};
}

static inline bool is_empty(pack_rule_set a)
{
    return !(a.bits[0] | a.bits[1] | a.bits[2] | a.bits[3]);
}

/* Where a span may end inside a word, every start of the word counts as the word does. */
static pack_word look_up(const hearer *h, size_t start, size_t *end)
{
    const pack *p = &h->lang->pack;
    *end = start;
    pack_word word = *take_word(p, buf_slice(&h->words), end);
    uint64_t head = ascii_load(h->words.at + start);
    for (size_t len = 1; h->lang->has_write_joins && len < sizeof head && start + len < *end;
         len++) {
        if (utf8_is_trail(h->words.at[start + len]))
            continue;
        const pack_word *part = entry_of(p, head, len);
        word.starts = either(word.starts, part->starts);
        word.alone = either(word.alone, part->alone);
        word.follows = either(word.follows, part->follows);
        word.unlocks = either(word.unlocks, part->unlocks);
    }
    return word;
}

/* Leaves each word of the batch the rules that can take it and the next, and whose needed words
 * follow in its line. That is judged by blocks as long as a span, so it looks one or two ahead. */
static void choose_rules(hearer *h)
{
    pack_rule_set in_block = {0}, in_next_block = {0};
    const pack_rule_set none = {0};
    const pack_rule_set *with_next = &none;
    size_t block_start = SIZE_MAX;
    for (heard_word *first = h->batch.at, *w = first + h->batch.n; w-- > first;) {
        if (w->start < block_start) {
            block_start = w->start - w->start % LIMIT_SPAN_BYTES;
            in_next_block = in_block;
            in_block = none;
        }
        const pack_word *word = w->entry;
        in_block = either(in_block, word->unlocks);
        w->rules = both(either(word->alone, both(word->starts, *with_next)),
                        either(in_block, in_next_block));
        w->has_rules = !is_empty(w->rules);
        with_next = &word->follows;
        if (w->starts_line) {
            in_block = in_next_block = none;
            with_next = &none;
        }
    }
}

/* Lists the words that start from pos to before `end`, and gives their number. */
static size_t list_words(const pack *p, slice words, size_t pos, size_t end, heard_word *first)
{
    heard_word *w = first;
    for (size_t line_end = 0; pos < end; w++) {
        if ((unsigned)(words.at[pos] - 'a') >= 26 && (pos = skip_to_word(p, words, pos)) >= end)
            break;
        w->start = pos;
        if ((w->starts_line = pos >= line_end)) {
            const char *line_break = memchr(words.at + pos, '\n', end - pos);
            line_end = line_break ? (size_t)(line_break - words.at) : end;
        }
        w->entry = take_word(p, words, &pos);
        pos += words.at[pos] == ' ';
    }
    return (size_t)(w - first);
}

/* Lists the next words, each with its rules. */
static bool read_batch(hearer *h, size_t pos)
{
    enum { BATCH_BYTES = 16 * LIMIT_SPAN_BYTES };
    const pack *p = &h->lang->pack;
    slice words = buf_slice(&h->words);
    if (!VEC_RESERVE(h->batch, BATCH_BYTES + LIMIT_SPAN_BYTES) ||
        (h->lang->has_write_joins && !VEC_RESERVE(h->joined, BATCH_BYTES + LIMIT_SPAN_BYTES)))
        return false;
    h->batch_end = pos + BATCH_BYTES;
    size_t end = h->batch_end + LIMIT_SPAN_BYTES;
    size_t n = list_words(p, words, pos, end < words.len ? end : words.len, h->batch.at);
    for (size_t i = 0; h->lang->has_write_joins && i < n; i++) {
        h->joined.at[i] = look_up(h, h->batch.at[i].start, &pos);
        h->batch.at[i].entry = &h->joined.at[i];
    }
    h->batch.n = n;
    h->batch_at = 0;
    choose_rules(h);
    for (; n && h->batch.at[n - 1].start >= h->in_sight; n--) { /* any word may yet follow these */
        heard_word *w = &h->batch.at[n - 1];
        w->rules = w->entry->starts;
        w->has_rules = !is_empty(w->rules) || w->start >= h->last_word;
    }
    return true;
}

/* Forgets what was heard at the last place, and returns how far a span at pos may reach. */
static size_t begin_place(hearer *h, size_t pos, size_t limit)
{
    if (!++h->stamp) {
        memset(h->calls, 0, sizeof h->calls);
        h->stamp = 1;
    }
    h->values.list.n = 0;
    buf_clear(&h->values.texts);
    walker_begin(&h->walker, &h->lang->pack);
    limit = limit - pos > LIMIT_SPAN_BYTES ? pos + LIMIT_SPAN_BYTES : limit;
    while (limit < h->words.len && utf8_is_trail(h->words.at[limit]))
        limit--;
    return limit;
}

/* The rules worth trying at a place, which is not before the word of the batch that is in hand. */
static pack_rule_set rules_at(const hearer *h, size_t pos)
{
    if (pos >= h->batch_end && skip_to_word(&h->lang->pack, buf_slice(&h->words), pos) == pos)
        return look_up(h, pos, &pos).starts;
    for (size_t i = h->batch_at; i < h->batch.n && h->batch.at[i].start <= pos; i++)
        if (h->batch.at[i].start == pos)
            return h->batch.at[i].rules;
    return (pack_rule_set){0};
}

/* Without the rules whose `write-after` the last two letters of the word before rule out. */
static pack_rule_set narrow_by_word_before(hearer *h, pack_rule_set rules, size_t pos)
{
    if (pos < 3 || is_empty(rules))
        return rules;
    slice ending = {h->shapes.text.at + pos - 3, 3};
    unsigned first = (unsigned)(ending.at[0] - 'a');
    unsigned second = (unsigned)(ending.at[1] - 'a');
    if (first >= 26 || second >= 26 || ending.at[2] != ' ')
        return rules;
    uint16_t *number = &h->ending_numbers[first][second];
    if (!*number) {
        const pack *p = &h->lang->pack;
        pack_rule_set may_follow = {0};
        for (uint32_t i = 0; i < p->info->write_order.n; i++)
            if (hear_may_follow(h, &p->rules[p->lists[p->info->write_order.first + i]], ending))
                may_follow.bits[i / 64 % PACK_RULE_SET_WORDS] |= (uint64_t)1 << i % 64;
        h->shapes.failed = h->shapes.failed || !VEC_PUSH(h->after_endings, may_follow);
        if (h->shapes.failed)
            return rules;
        *number = (uint16_t)h->after_endings.n;
    }
    return both(rules, h->after_endings.at[*number - 1]);
}

/* "Four" is a word of "four hundred", but the excepted "eleven million" is not one. */
static void drop_long_exception(hearer *h)
{
    heard_piece *shortest = NULL;
    heard_piece *excepted = NULL;
    for (heard_piece *piece = h->pieces.at + h->place_first; piece < h->pieces.at + h->pieces.n;
         piece++) {
        if (piece->is_excepted)
            excepted = piece;
        else if (!shortest || piece->end < shortest->end)
            shortest = piece;
    }
    if (excepted && shortest && (shortest->end <= excepted->end || !h->wants_all_ends))
        *excepted = h->pieces.at[--h->pieces.n];
}

/* The rules of one place are tried in turn. */
typedef struct attempt {
    size_t pos, limit;
    bool has_begun;
} attempt;

static inline sayso_status try_rule(hearer *h, const pack_rule *rule, attempt *a,
                                    sayso_error *error)
{
    const pack *p = &h->lang->pack;
    size_t start = h->origin + a->pos;
    const heard_plan *plan = &h->plans.at[rule - p->rules];
    bool may_tangle = plan->may_tangle;
    h->is_trial = false;
    if (!plan->fits_style ||
        (may_tangle && start > h->past.tangle_start && start < h->past.tangle_end) ||
        (rule->needed_word && !may_have_needed_word(h, rule, a->pos)))
        return SAYSO_OK;
    if (!a->has_begun)
        a->limit = begin_place(h, a->pos, a->limit);
    a->has_begun = true;
    sayso_status status = hear_rule(h, rule, plan, a->pos, a->limit);
    if (may_tangle && h->walker.furthest > LIMIT_TANGLE_BYTES) {
        h->past.tangle_start = start;
        h->past.tangle_end = start + h->walker.furthest;
    }
    return status == SAYSO_OK ? SAYSO_OK : classifier_report(p, rule, status, error);
}

/* What is dictated is obeyed, though another rule might hear more words. */
static bool has_heard_command(const hearer *h)
{
    for (size_t i = h->place_first; i < h->pieces.n; i++)
        if (h->pieces.at[i].rule->flags & PACK_MODE_DICTATION)
            return true;
    return false;
}

sayso_status hear_place(hearer *h, size_t pos, size_t limit, bool all_ends, sayso_error *error)
{
    const pack *p = &h->lang->pack;
    pack_range order = p->info->write_order;
    h->place_first = h->pieces.n;
    h->wants_all_ends = all_ends;
    hear_look_at(h, pos >= h->last_word ? h->words.len : pos);
    if (pos >= limit)
        return SAYSO_OK;
    attempt a = {pos, limit, false};
    sayso_status status = SAYSO_OK;
    for (size_t i = 0; i < h->asked.n && status == SAYSO_OK; i++)
        status = try_rule(h, h->asked.at[i], &a, error);
    if (h->modes == PACK_MODE_FILLERS || has_heard_command(h))
        return status;
    pack_rule_set rules = narrow_by_word_before(h, rules_at(h, pos), pos);
    h->defers_pieces = !all_ends;
    for (uint32_t base = 0; base < order.n; base += 64) {
        for (uint64_t rest = rules.bits[base / 64 % PACK_RULE_SET_WORDS]; rest; rest &= rest - 1) {
            uint32_t i = base + (uint32_t)__builtin_ctzll(rest);
            if (i >= order.n || status != SAYSO_OK)
                break;
            status = try_rule(h, &p->rules[p->lists[order.first + i]], &a, error);
        }
    }
    h->defers_pieces = false;
    const pack_rule *rule = p->rules;
    if (h->parses.n && status == SAYSO_OK && (status = hear_deferred(h, &rule)) != SAYSO_OK)
        status = classifier_report(p, rule, status, error);
    h->parses.n = 0;
    if (h->shapes.failed)
        return error_memory(error);
    if (h->pieces.n > h->place_first + 1)
        drop_long_exception(h);
    return status;
}

static heard_span span_of(const hearer *h, const heard_piece *piece)
{
    return (heard_span){piece->rule, piece->start, piece->end, heard_written(h, piece)};
}

/* Hears the run that starts at a word, unless text that is still to come was asked about. Then
 * *must_wait is set, and all is as it was. */
static sayso_status hear_or_wait(hearer *h, size_t *pos, bool *must_wait, sayso_error *error)
{
    size_t start = *pos;
    heard_past past = h->past;
    h->shapes.pending = false;
    sayso_status status = hear_run(h, pos, error);
    if ((*must_wait = h->shapes.pending && start >= h->in_sight)) {
        h->past = past;
        h->chosen.n = 0;
        *pos = start;
    }
    h->run_end = *pos;
    return status;
}

/* Moves on in the batch to a word at which something may start, or else to its last word. */
static const heard_word *pass_idle_words(hearer *h, size_t pos)
{
    const heard_word *w = &h->batch.at[h->batch_at];
    const heard_word *last = &h->batch.at[h->batch.n - 1];
    size_t end = h->asked.n ? 0 : h->stop < h->batch_end ? h->stop : h->batch_end;
    while (w < last && w->start < end && (!w->has_rules || w->start < pos))
        w++;
    h->batch_at = (size_t)(w - h->batch.at);
    return w;
}

sayso_status hearer_next(hearer *h, size_t pos, size_t stop, bool is_stop_sure, heard_span *span,
                         sayso_error *error)
{
    if (h->shapes.failed)
        return error_memory(error);
    const pack *p = &h->lang->pack;
    slice words = buf_slice(&h->words);
    h->stop = stop = stop < words.len ? stop : words.len;
    h->open_end = h->shapes.final || (is_stop_sure && stop < words.len) ? SIZE_MAX : stop;
    pos = pos > h->run_end ? pos : h->run_end;
    if (pack_inside_word(p, words, pos))
        pos = skip_letters(p, words, pos);
    while (!h->chosen.n) {
        *span = (heard_span){.start = stop, .end = stop};
        if (pos >= h->batch_end && !read_batch(h, pos))
            return error_memory(error);
        if (h->batch_at == h->batch.n && h->batch_end + LIMIT_SPAN_BYTES >= words.len)
            return SAYSO_OK;
        if (h->batch_at == h->batch.n) {
            size_t after_last = skip_to_word(p, words, pos);
            if (h->batch.n) {
                after_last = h->batch.at[h->batch.n - 1].start;
                take_word(p, words, &after_last);
            }
            h->batch_end = pos = pos > after_last ? pos : after_last;
            continue;
        }
        const heard_word *w = pass_idle_words(h, pos);
        if (w->start >= stop)
            return SAYSO_OK;
        if (w->start >= h->batch_end) {
            pos = pos > w->start ? pos : w->start;
            continue;
        }
        if (w->start >= pos && (w->has_rules || h->asked.n)) {
            bool must_wait;
            pos = w->start;
            sayso_status status = hear_or_wait(h, &pos, &must_wait, error);
            *span = (heard_span){.start = pos, .end = pos};
            if (status != SAYSO_OK || must_wait)
                return status;
        }
        h->batch_at++;
    }
    *span = span_of(h, &h->pieces.at[h->chosen.at[--h->chosen.n]]);
    return SAYSO_OK;
}

static const pack_rule *rule_if_of_class(const pack *p, uint32_t place, slice class_name)
{
    const pack_rule *rule = &p->rules[p->lists[p->info->write_order.first + place]];
    return slice_equals(slice_of(pack_string(p, rule->class_name)), class_name) ? rule : NULL;
}

bool hear_knows_mode(const pack *p, uint32_t mode)
{
    for (uint32_t i = 0; i < p->counts[PACK_RULES]; i++)
        if (p->rules[i].flags & mode)
            return true;
    return false;
}

bool hear_knows_class(const pack *p, slice class_name)
{
    for (uint32_t i = 0; i < p->info->write_order.n; i++)
        if (rule_if_of_class(p, i, class_name))
            return true;
    return false;
}

/* What `write` would do comes first. A rule that it would not use must then read further. */
sayso_status hearer_expect(hearer *h, slice class_name, heard_span *span, sayso_error *error)
{
    *span = (heard_span){0};
    if (h->shapes.failed)
        return error_memory(error);
    const pack *p = &h->lang->pack;
    h->may_end_unspaced = true;
    h->pieces.n = h->place_first = 0;
    buf_clear(&h->written);
    size_t limit = begin_place(h, 0, h->words.len);
    for (int pass = 0; pass < 2; pass++) {
        h->skips_conditions = pass > 0;
        for (uint32_t i = 0; i < p->info->write_order.n; i++) {
            const pack_rule *rule = rule_if_of_class(p, i, class_name);
            const heard_plan *plan = rule ? &h->plans.at[rule - p->rules] : NULL;
            if (!plan || (!pass && !plan->fits_style))
                continue;
            sayso_status status = hear_rule(h, rule, plan, 0, limit);
            if (status != SAYSO_OK)
                return classifier_report(p, rule, status, error);
        }
    }
    VEC_EACH (piece, h->pieces)
        if (!piece->is_excepted)
            *span = span_of(h, piece);
    return SAYSO_OK;
}

void hearer_free(hearer *h)
{
    shape_matcher_free(&h->shapes);
    walker_free(&h->walker);
    listener_free(&h->listener);
    buf_free(&h->words);
    VEC_FREE(h->needs);
    VEC_FREE(h->plans);
    VEC_FREE(h->after_endings);
    VEC_FREE(h->parses);
    VEC_FREE(h->asked);
    VEC_FREE(h->joined);
    VEC_FREE(h->pieces);
    VEC_FREE(h->chosen);
    VEC_FREE(h->batch);
    VEC_FREE(h->values.list);
    buf_free(&h->values.texts);
    buf_free(&h->written);
}
