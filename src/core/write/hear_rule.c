/* Reading one rule backwards. */
#include "core/text/unicode.h"
#include "core/write/hear.h"

typedef struct parse {
    hearer *h;
    const pack_rule *rule;
    const heard_plan *plan;
    bool is_trial;
    slice words;       /* from the start of the span */
    size_t start, len; /* the length is known once it has ended */
    uint32_t present;
    struct taken {
        const pack_item *first, *last; /* the items that took its first words, and its last */
        bool has_plain_word;           /* one that is no part of a number */
        bool has_prefix;
    } taken;
    pack_range values[LIMIT_FIELDS]; /* in hearer.values.texts, which may move */
} parse;

static void parse_from(parse *s, uint32_t index, size_t pos, feature_set features);

static void get_fields(const parse *s, fields *f)
{
    f->present = s->present;
    for (uint32_t rest = s->present; rest; rest &= rest - 1) {
        int i = __builtin_ctz(rest);
        f->text[i] =
            (slice){buf_slice(&s->h->values.texts).at + s->values[i].first, s->values[i].n};
    }
}

/* ---- Collecting the ways in which a map reads the words ---- */

/* Moves *pos past a break between words, which is empty beside punctuation or another break.
 * False inside a word. */
static inline bool pass_break(const pack *p, slice words, size_t *pos)
{
    size_t start = *pos;
    while (*pos < words.len && words.at[*pos] == ' ')
        ++*pos;
    return *pos > start || listener_is_break(p, words, start);
}

static pack_range values_heard(parse *s, uint32_t map, size_t pos, feature_set features)
{
    hearer *h = s->h;
    heard_call *call =
        &h->calls[pack_hash_head(features_key(features) + ((uint64_t)map << 11) + pos, 8)];
    if (call->stamp == h->stamp && call->map == map && call->pos == pos &&
        features_equal(call->features, features)) {
        walker_reach(&h->walker, call->furthest);
        return call->values;
    }
    size_t furthest = h->walker.furthest;
    h->walker.furthest = pos;
    size_t first = h->values.list.n;
    listener_hear(&h->listener, &h->walker, map, s->words, pos, &features, &h->values);
    *call = (heard_call){features,
                         h->stamp,
                         map,
                         (uint32_t)pos,
                         (uint32_t)h->walker.furthest,
                         {(uint32_t)first, (uint32_t)(h->values.list.n - first)}};
    walker_reach(&h->walker, furthest);
    return call->values;
}

typedef struct collecting {
    parse *s;
    size_t first, out_start, pos;
} collecting;

/* Keeps one value for each end and set of features. */
static void keep_value(collecting *c, size_t end, feature_set features)
{
    hearer *h = c->s->h;
    for (size_t i = c->first; i < h->values.list.n; i++)
        if (h->values.list.at[i].end == end &&
            features_equal(h->values.list.at[i].features, features))
            return;
    if (!VEC_PUSH(h->values.list, (heard_value){features, (uint32_t)end, {0, 0}}))
        h->walker.status = SAYSO_ERROR_MEMORY;
}

static bool collect_said(void *context, size_t unused, feature_set features)
{
    collecting *c = context;
    slice words = c->s->words;
    size_t pos = c->pos;
    walker *w = &c->s->h->walker;
    slice said = {buf_slice(&w->out).at + c->out_start, w->out.len - c->out_start};
    bool is_same = true;
    (void)unused;
    for (size_t i = 0; i < said.len && is_same; i++) {
        int byte = said.at[i] >= 'A' && said.at[i] <= 'Z' ? said.at[i] - 'A' + 'a' : said.at[i];
        is_same = byte == ' ' || byte == '-' ? pass_break(w->pack, words, &pos)
                                             : pos < words.len && words.at[pos++] == byte;
    }
    walker_reach(w, pos);
    if (is_same)
        keep_value(c, pos, features);
    return false;
}

/* A field that is heard twice, as the sign is in "dollars" and "cents", must keep its value. So the
 * second time it is said forwards, and compared with the words. */
static pack_range values_said(parse *s, const pack_item *item, size_t pos, feature_set features)
{
    hearer *h = s->h;
    fields f;
    get_fields(s, &f);
    collecting c = {s, h->values.list.n, h->walker.out.len, pos};
    walk_written(&h->walker, item->value, f.text[item->field], features, collect_said, &c);
    return (pack_range){(uint32_t)c.first, (uint32_t)(h->values.list.n - c.first)};
}

/* ---- Parsing a template ---- */

static bool enter_item(parse *s, const pack_item *item, feature_set *features)
{
    if (!item->op && item->agree_field == PACK_NONE)
        return true;
    fields f;
    get_fields(s, &f);
    return template_enter_item(&s->h->walker, item, &f, features);
}

static bool has_digit_at(slice text, size_t pos)
{
    return pos < text.len && text.at[pos] >= '0' && text.at[pos] <= '9';
}

static bool is_number(const hearer *h, pack_range text)
{
    return text.n && has_digit_at(buf_slice(&h->values.texts), text.first);
}

/* A prefix or an ending counts as part of the word that it is written on to. */
static void note_taken(parse *s, const pack_item *item, size_t pos, const heard_value *value)
{
    const pack *p = &s->h->lang->pack;
    struct taken *t = &s->taken;
    if (value->end <= pos + (pos < s->words.len && s->words.at[pos] == ' '))
        return;
    bool is_plain = !is_number(s->h, value->text);
    if (is_plain && !memchr(s->words.at + pos, ' ', value->end - pos)) {
        if (t->first && pack_inside_word(p, s->words, pos))
            return;
        if (!t->first && pack_inside_word(p, s->words, value->end)) {
            t->has_prefix = true;
            return;
        }
    }
    t->first = t->first ? t->first : item;
    t->last = item;
    t->has_plain_word |= is_plain;
}

static void parse_map(parse *s, const pack_item *item, size_t pos, feature_set before)
{
    const pack *p = &s->h->lang->pack;
    feature_set features = before;
    bool is_known = item->field != PACK_NONE && s->present >> item->field & 1;
    if (!is_known && pos < s->words.len &&
        !(p->states[item->heard].firsts >> (s->words.at[pos] & 31) & 1))
        return;
    if (!enter_item(s, item, &features))
        return;
    uint32_t present = s->present;
    struct taken taken = s->taken;
    pack_range values = is_known && item->kind == PACK_ITEM_MAP
                            ? values_said(s, item, pos, features)
                            : values_heard(s, item->heard, pos, features);
    for (uint32_t i = 0; i < values.n; i++) {
        heard_value value = s->h->values.list.at[values.first + i];
        if (item->field != PACK_NONE && !is_known) {
            s->present |= 1U << item->field;
            s->values[item->field] = value.text;
        }
        note_taken(s, item, pos, &value);
        parse_from(s, item->next, value.end, template_leave_item(p, item, before, value.features));
        s->present = present;
        s->taken = taken;
    }
}

/* ---- Making a piece of a parse ---- */

/* A number too long to hold counts as one that is neither small nor round. */
static uint64_t number_at(slice text, size_t pos)
{
    uint64_t n = 0;
    for (; has_digit_at(text, pos); pos++)
        n = n < UINT64_MAX / 100 ? n * 10 + (uint64_t)(text.at[pos] - '0') : UINT64_MAX;
    return n;
}

static slice text_of(const fields *f, const pack_item *item)
{
    return item && item->field != PACK_NONE ? f->text[item->field] : (slice){"", 0};
}

/* An ordinal does not end in a number, since its written form does not. */
static void describe_edges(const parse *s, const fields *f, slice written, heard_piece *piece)
{
    slice first = text_of(f, s->taken.first);
    slice last = text_of(f, s->taken.last);
    if (has_digit_at(first, 0))
        piece->opening = HEARD_NUMBER;
    else if (has_digit_at(written, 1) && strchr("+-.,", written.at[0]))
        piece->opening = HEARD_SIGN;
    piece->first = number_at(first, 0);
    piece->is_padded = has_digit_at(first, 1) && first.at[0] == '0';
    size_t start = last.len;
    while (has_digit_at(last, start - 1))
        start--;
    piece->last = number_at(last, start);
    piece->has_one_field = s->taken.first == s->taken.last;
    piece->is_prefixed = s->taken.has_prefix;
    piece->has_plain_word = s->taken.has_plain_word;
    piece->ends_in_number =
        start < last.len && (!piece->has_one_field || has_digit_at(written, written.len - 1));
}

static pack_range print_digits(buf *out, slice written, int32_t zero)
{
    size_t start = out->len;
    for (size_t i = 0; i < written.len; i++) {
        if (zero != '0' && has_digit_at(written, i))
            buf_add_char(out, zero + written.at[i] - '0');
        else
            buf_add_byte(out, written.at[i]);
    }
    return (pack_range){(uint32_t)start, (uint32_t)(out->len - start)};
}

/* A piece takes the place of one that it makes needless. */
static void add_piece(hearer *h, heard_piece piece)
{
    for (size_t i = h->place_first; i < h->pieces.n; i++) {
        heard_piece *old = &h->pieces.at[i];
        if (old->is_excepted == piece.is_excepted && (piece.is_excepted || !h->wants_all_ends)) {
            *old = piece;
            return;
        }
    }
    if (!VEC_PUSH(h->pieces, piece))
        h->walker.status = SAYSO_ERROR_MEMORY;
}

/* Whether a piece that ends here could be of use; and if so, whether an excepted one could. */
static bool is_wanted(const hearer *h, size_t end, bool *may_be_excepted)
{
    *may_be_excepted = true;
    for (size_t i = h->place_first; i < h->pieces.n; i++) {
        const heard_piece *old = &h->pieces.at[i];
        if (!old->is_excepted && (h->wants_all_ends ? old->end == end : old->end >= end))
            return false;
        *may_be_excepted &= end < old->end;
    }
    return true;
}

static bool is_joined(const parse *s, size_t end)
{
    hearer *h = s->h;
    pack_range range = s->rule->writing.conditions;
    const pack_condition *c = h->lang->pack.conditions + range.first;
    size_t len;
    for (uint32_t i = 0; h->lang->has_write_joins && i < range.n; i++, c++)
        if (c->negated == PACK_CONDITION_JOINS &&
            shape_is_beside(&h->shapes, c->shape, PACK_RIGHT, end, &len))
            return true;
    return false;
}

static bool cuts_word(const parse *s, size_t end)
{
    const hearer *h = s->h;
    return pack_inside_word(&h->lang->pack, h->shapes.text, end) && !is_joined(s, end) &&
           !(h->may_end_unspaced && unicode_is_unspaced(utf8_previous(h->shapes.text.at, &end)));
}

/* Whether a shape matches from the start of one of the words before `end`. */
static bool starts_at_a_word(hearer *h, uint32_t shape, size_t start, size_t end)
{
    size_t len;
    for (size_t pos = start; pos < end; pos++)
        if ((pos == start || h->words.at[pos - 1] == ' ') &&
            shape_is_beside(&h->shapes, shape, PACK_RIGHT, pos, &len))
            return true;
    return false;
}

static bool fails(const parse *s, bool of_whole, size_t end, slice written)
{
    hearer *h = s->h;
    pack_range range = s->rule->writing.conditions;
    for (uint32_t i = range.first; !h->skips_conditions && i < range.first + range.n; i++) {
        const pack_condition *c = &h->lang->pack.conditions[i];
        if ((c->side == PACK_WHOLE) != of_whole || c->negated == PACK_CONDITION_JOINS)
            continue;
        if (c->negated == PACK_CONDITION_WITHOUT
                ? starts_at_a_word(h, c->shape, s->start, end)
                : shape_failed_condition(&h->shapes, &(pack_guard){{i, 1}, 0}, s->start, end,
                                         written) != NULL)
            return true;
    }
    return false;
}

/* A number word is one in any context; but without spaces only context shows it to be a word. */
static bool is_unspaced(const parse *s)
{
    return pack_flags_at(&s->h->lang->pack, s->words, 0) & PACK_CHAR_UNSPACED;
}

/* What is printed must be something that the rule itself would read: there is no 45th of March.
 * True if a piece was added that is not excepted. */
static bool make_piece(const parse *s)
{
    hearer *h = s->h;
    const pack *p = &h->lang->pack;
    size_t len = s->len;
    size_t end = s->start + len;
    bool may_be_excepted;
    if (!is_wanted(h, end, &may_be_excepted) || cuts_word(s, end))
        return false;

    /* Neighbours cost less to ask about than printing does, but a stream might wait for them. */
    bool asks_first = !s->plan->has_exceptions && s->start < h->in_sight;
    if (asks_first && fails(s, false, end, (slice){"", 0}))
        return false;
    bool is_added = false;
    fields f;
    get_fields(s, &f);
    size_t out_start = h->walker.out.len;
    for (uint32_t i = 0; i < s->rule->writes.n; i++, h->walker.out.len = out_start) {
        if (!template_fill(&h->walker, &p->templates[s->rule->writes.first + i], &f,
                           h->lang->style))
            continue;
        slice written = template_tidy(&h->walker.out, out_start);
        if (utf8_valid_prefix(written) != written.len ||
            !shape_is_whole(&h->shapes, p->info->shape, written, (uint32_t)(s->rule - p->rules)))
            continue;
        if (h->may_end_unspaced && (s->rule->is_write_only == PACK_RULE_KEEPS_WORDS ||
                                    slice_equals(written, (slice){s->words.at, len})))
            break; /* the rule only shields its words */
        heard_piece piece = {.rule = s->rule, .start = s->start, .end = end};
        describe_edges(s, &f, written, &piece);
        piece.is_excepted = s->plan->has_exceptions && fails(s, true, end, written);
        bool is_number_word =
            may_be_excepted && piece.has_one_field && piece.opening == HEARD_NUMBER;
        if (piece.is_excepted
                ? is_number_word && (!is_unspaced(s) || !fails(s, false, end, written))
                : asks_first || !fails(s, false, end, written)) {
            piece.written = print_digits(&h->written, written, h->lang->zero);
            h->shapes.pending |= s->is_trial;
            add_piece(h, piece);
            is_added = !piece.is_excepted;
        }
        break;
    }
    h->walker.out.len = out_start;
    return is_added;
}

sayso_status hear_deferred(hearer *h, const pack_rule **rule)
{
    size_t len = 0;
    for (size_t i = 0; i < h->parses.n; i++)
        len = h->parses.at[i].len > len ? h->parses.at[i].len : len;
    for (size_t shorter; len; len = shorter) {
        shorter = 0;
        for (size_t i = 0; i < h->parses.n; i++) {
            const parse *s = &h->parses.at[i];
            if (s->len < len && s->len > shorter)
                shorter = s->len;
            if (s->len != len)
                continue;
            *rule = s->rule;
            if (make_piece(s) || h->walker.status != SAYSO_OK) {
                shorter = 0;
                break;
            }
        }
    }
    h->parses.n = 0;
    return h->written.failed || h->shapes.failed ? SAYSO_ERROR_MEMORY : h->walker.status;
}

static void finish(parse *s, size_t len)
{
    enum { MAX_DEFERRED = 32 };
    hearer *h = s->h;
    while (len && s->words.at[len - 1] == ' ')
        len--;
    if (!len || (s->start + len < h->words.len && utf8_is_trail(s->words.at[len])))
        return;
    s->len = len;
    const pack_rule *rule;
    if (!h->defers_pieces)
        make_piece(s);
    else if (!VEC_PUSH(h->parses, *s))
        h->walker.status = SAYSO_ERROR_MEMORY;
    else if (h->parses.n == MAX_DEFERRED)
        hear_deferred(h, &rule);
}

static bool is_space(const char *text)
{
    return text[0] == ' ' && !text[1];
}

static void parse_from(parse *s, uint32_t index, size_t pos, feature_set features)
{
    const pack *p = &s->h->lang->pack;
    while (walker_spend(&s->h->walker)) {
        const pack_item *item = &p->items[index];
        if (item->kind == PACK_ITEM_END) {
            finish(s, pos);
            return;
        }
        if (item->kind == PACK_ITEM_CHOICE) {
            parse_from(s, item->next, pos, features);
            index = item->other;
        } else if (item->kind == PACK_ITEM_IF) { /* a field that is not heard is not there */
            parse_from(s, item->other, pos, features);
            index = item->next;
        } else if (item->kind == PACK_ITEM_FEATURES) {
            if (!enter_item(s, item, &features))
                return;
            index = item->next;
        } else if (item->kind == PACK_ITEM_TEXT && is_space(pack_string(p, item->value))) {
            if (!pass_break(p, s->words, &pos))
                return;
            walker_reach(&s->h->walker, pos);
            index = item->next;
        } else {
            parse_map(s, item, pos, features);
            return;
        }
    }
}

/* A `write-after` seldom holds, and costs far less than the parse that it saves. So does a
 * `write-not-after`, if the rule can start with any word; and a `write-without`, if it has a mode.
 */
static bool is_early(const pack_rule *rule, const pack_condition *c)
{
    return (c->negated == PACK_CONDITION_WITHOUT && rule->flags & PACK_MODES) ||
           (c->side == PACK_LEFT && (!c->negated || rule->needed_word));
}

heard_plan hear_plan(const language *lang, const pack_rule *rule)
{
    const pack *p = &lang->pack;
    heard_plan plan = {
        .fits_style = pack_possible(p, pack_apply(p, rule->writing.style, lang->style)),
        .may_tangle = rule->needed_word ||
                      rule->flags & PACK_MODES & ~(PACK_MODE_FILLERS | PACK_MODE_DICTATION)};
    pack_range range = rule->writing.conditions;
    for (uint32_t i = range.first; i < range.first + range.n; i++) {
        plan.has_exceptions |= p->conditions[i].side == PACK_WHOLE;
        if (!is_early(rule, &p->conditions[i]))
            continue;
        plan.early.first = plan.early.n ? plan.early.first : i;
        plan.early.n = i + 1 - plan.early.first;
    }
    return plan;
}

bool hear_may_follow(hearer *h, const pack_rule *rule, slice ending)
{
    const pack_condition *c = h->lang->pack.conditions + rule->writing.conditions.first;
    for (uint32_t i = 0; i < rule->writing.conditions.n; i++, c++)
        if (c->side == PACK_LEFT && !c->negated && !shape_may_precede(&h->shapes, c->shape, ending))
            return false;
    return true;
}

static bool follows_what_it_needs(hearer *h, const pack_rule *rule, pack_range early, size_t start)
{
    size_t len;
    for (uint32_t i = 0; i < early.n; i++) {
        const pack_condition *c = &h->lang->pack.conditions[early.first + i];
        pack_side side = c->side == PACK_LEFT ? PACK_LEFT : PACK_RIGHT;
        if (is_early(rule, c) &&
            shape_is_beside(&h->shapes, c->shape, side, start, &len) == (c->negated != 0))
            return false;
    }
    return true;
}

static void parse_rule(hearer *h, const pack_rule *rule, const heard_plan *plan, slice words)
{
    const pack *p = &h->lang->pack;
    parse s;
    s.h = h;
    s.rule = rule;
    s.plan = plan;
    s.is_trial = h->is_trial;
    s.words = words;
    s.start = (size_t)(words.at - h->words.at);
    s.taken = (struct taken){0};
    s.present = 0;
    for (uint32_t i = 0; i < rule->says.n; i++) {
        const pack_template *say = &p->templates[rule->says.first + i];
        if (!say->is_one_way)
            parse_from(&s, say->item, 0, p->info->all_values);
    }
}

sayso_status hear_rule(hearer *h, const pack_rule *rule, const heard_plan *plan, size_t start,
                       size_t limit)
{
    h->walker.furthest = 0;
    if (h->skips_conditions || follows_what_it_needs(h, rule, plan->early, start))
        parse_rule(h, rule, plan, (slice){h->words.at + start, limit - start});
    if (h->walker.furthest == limit - start)
        hear_look_at(h, limit);
    return h->written.failed || h->shapes.failed ? SAYSO_ERROR_MEMORY : h->walker.status;
}
