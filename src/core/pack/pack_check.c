/* Verifying a pack from a file, so that the rest of the engine can trust every index in it. */
#include "core/pack/dictionary.h"

#define EVERY(i, section) for (uint32_t i = 0; (i) < p->counts[section]; (i)++) /* NOLINT */

/* Beside the strings lie the bytes of arcs, which need not be whole characters. */
static bool is_string(const pack *p, uint32_t offset)
{
    slice text = slice_of(pack_string(p, offset));
    return utf8_valid_prefix(text) == text.len;
}

static bool in(const pack *p, pack_section section, uint32_t index)
{
    return index < p->counts[section] && (section != PACK_STRINGS || is_string(p, index));
}

static bool in_or_none(const pack *p, pack_section section, uint32_t index)
{
    return index == PACK_NONE || in(p, section, index);
}

static bool fits(const pack *p, pack_section section, pack_range range)
{
    return (uint64_t)range.first + range.n <= p->counts[section];
}

/* Whether a range of PACK_LISTS holds indexes into a section. */
static bool lists(const pack *p, pack_range range, pack_section section)
{
    bool ok = fits(p, PACK_LISTS, range);
    for (uint32_t i = 0; ok && i < range.n; i++)
        ok = in(p, section, p->lists[range.first + i]);
    return ok;
}

static bool is_field(uint32_t field)
{
    return field == PACK_NONE || field < LIMIT_FIELDS;
}

static bool info_is_sound(const pack *p)
{
    if (p->counts[PACK_INFO] != 1 || !p->counts[PACK_STRINGS] ||
        p->strings[p->counts[PACK_STRINGS] - 1] != '\0')
        return false;
    const pack_info *info = p->info;
    bool ok = in(p, PACK_STRINGS, info->tag) && info->native_zero < 0x10FFF0 &&
              (info->native_zero < 0xD7F0 || info->native_zero > 0xDFFF) &&
              in(p, PACK_STRINGS, info->other_tags) && in(p, PACK_STRINGS, info->script) &&
              in(p, PACK_STRINGS, info->name) && in(p, PACK_STRINGS, info->coverage) &&
              in(p, PACK_STRINGS, info->steps) && in(p, PACK_STRINGS, info->classes) &&
              in(p, PACK_STRINGS, info->styles) && in(p, PACK_SHAPES, info->shape) &&
              in(p, PACK_LEXICON, info->lexicon_roots[0]) &&
              in(p, PACK_LEXICON, info->lexicon_roots[1]) &&
              lists(p, info->write_order, PACK_RULES) &&
              p->counts[PACK_PLAIN_WORDS] == PACK_N_PLAIN_WORDS &&
              p->counts[PACK_PAIRS] == PACK_N_PAIRS &&
              p->counts[PACK_WORD_BUCKETS] == 1U << PACK_WORD_BITS;
    EVERY (i, PACK_WORD_BUCKETS)
        ok = ok && in(p, PACK_SPOKEN_WORDS, p->word_buckets[i]);
    EVERY (i, PACK_FEATURES) {
        const pack_feature *f = &p->features[i];
        ok = ok && in(p, PACK_STRINGS, f->name) && lists(p, f->values, PACK_STRINGS) &&
             f->first_bit < LIMIT_FEATURE_BITS && (uint64_t)f->first_bit % 64 + f->values.n < 64;
    }
    EVERY (i, PACK_NUMERALS)
        ok = ok && in(p, PACK_STRINGS, p->numerals[i].name) &&
             in(p, PACK_STATES, p->numerals[i].map);
    return ok;
}

static bool transducers_are_sound(const pack *p)
{
    bool ok = p->counts[PACK_ARC_HIGHS] == (uint64_t)p->counts[PACK_ARCS] + PACK_SLACK_BYTES;
    EVERY (i, PACK_STATES)
        ok = ok && fits(p, PACK_ARCS, (pack_range){p->states[i].first_arc, p->states[i].n_arcs}) &&
             p->states[i].n_ranged <= p->states[i].n_arcs;
    EVERY (i, PACK_ARCS) {
        const pack_arc *arc = &p->arcs[i];
        pack_range text = {arc->text, (uint32_t)arc->n_in + arc->n_out + PACK_SLACK_BYTES};
        ok = ok && in(p, PACK_STATES, arc->next) && in(p, PACK_OPS, arc->op) &&
             fits(p, PACK_STRINGS, text) && (arc->high || !arc->copies);
    }
    return ok;
}

static bool characters_are_sound(const pack *p)
{
    bool ok = p->counts[PACK_CHAR_BLOCKS] == 0x110000 >> PACK_BLOCK_BITS;
    EVERY (i, PACK_CHAR_BLOCKS)
        ok = ok && p->char_blocks[i] < p->counts[PACK_CHAR_CLASSES] >> PACK_BLOCK_BITS;
    EVERY (i, PACK_CHAR_CLASSES)
        ok = ok && p->char_classes[i] < p->info->n_classes;
    EVERY (i, PACK_FOLDS) {
        int32_t to = p->folds[i].to;
        ok = ok && to > 0 && to < 0x110000 && (to < 0xD800 || to > 0xDFFF);
    }
    return ok;
}

/* The scanner passes bytes one at a time, so it must stop at any that is not ASCII. Those come last
 * among the pairs. */
static bool pairs_are_sound(const pack *p)
{
    bool ok = true;
    for (size_t i = PACK_N_PAIRS / 2; i < PACK_N_PAIRS; i++)
        ok = ok && p->pairs[i] == UINT32_MAX;
    return ok;
}

/* Whether a move leads to the row of some shape. */
static bool is_move(const pack *p, uint32_t move)
{
    uint32_t row = move >> PACK_MOVE_FLAG_BITS;
    return fits(p, PACK_MOVES, (pack_range){row, PACK_ROW_MOVES}) &&
           in(p, PACK_SHAPES, p->moves[row + PACK_ROW_SHAPE]) &&
           p->shapes[p->moves[row + PACK_ROW_SHAPE]].move >> PACK_MOVE_FLAG_BITS == row;
}

static bool row_is_sound(const pack *p, uint32_t move)
{
    uint32_t row = move >> PACK_MOVE_FLAG_BITS;
    pack_range columns = {p->moves[row + PACK_ROW_COLUMNS], p->info->n_classes};
    bool ok = fits(p, PACK_COLUMNS, columns);
    for (uint32_t i = 0; ok && i < columns.n; i++) {
        uint32_t index = row + PACK_ROW_MOVES + p->columns[columns.first + i];
        ok = in(p, PACK_MOVES, index) && is_move(p, p->moves[index]);
    }
    return ok;
}

static bool shapes_are_sound(const pack *p)
{
    bool ok = p->info->n_classes <= sizeof p->info->class_flags;
    EVERY (i, PACK_SHAPES) {
        const pack_shape *s = &p->shapes[i];
        ok = ok && is_move(p, s->move) && row_is_sound(p, s->move);
        ok = ok && lists(p, s->rules, PACK_RULES) && in(p, PACK_TABLE_SETS, s->table_set) &&
             s->tables.n <= LIMIT_PATTERN_TABLES && s->n_lookups <= LIMIT_PATTERN_TABLES &&
             fits(p, PACK_LISTS, (pack_range){s->tables.first, (s->tables.n + s->n_lookups) * 2});
        for (uint32_t j = 0; ok && j < s->tables.n + s->n_lookups; j++) {
            const uint32_t *pair = p->lists + s->tables.first + 2 * (size_t)j;
            ok = (j < s->tables.n || in(p, PACK_LOOKUPS, pair[0])) && in(p, PACK_SHAPES, pair[1]);
        }
    }
    EVERY (i, PACK_TABLE_SETS)
        ok = ok && fits(p, PACK_LISTS, p->table_sets[i].members) &&
             p->table_sets[i].members.n <= LIMIT_PATTERN_TABLES;
    EVERY (i, PACK_LEXICON) {
        const pack_node *node = &p->lexicon[i];
        ok = ok && fits(p, PACK_LEXICON, (pack_range){node->base, 256}) &&
             in(p, PACK_TABLE_SETS, node->ends) && in(p, PACK_TABLE_SETS, node->below);
    }
    return ok;
}

static bool dictionaries_are_sound(const pack *p)
{
    bool ok = true;
    EVERY (i, PACK_DICTIONARIES)
        ok = ok && dictionary_is_sound(p, &p->dictionaries[i]) &&
             p->dictionaries[i].longest <= LIMIT_DICTIONARY_CHARS;
    EVERY (i, PACK_MEANINGS)
        ok = ok && lists(p, p->meanings[i].as_word, PACK_OPS) &&
             lists(p, p->meanings[i].as_ending, PACK_OPS);
    EVERY (i, PACK_LOOKUPS)
        ok = ok && in(p, PACK_DICTIONARIES, p->lookups[i].dictionary) &&
             in(p, PACK_OPS, p->lookups[i].op);
    return ok;
}

static bool item_is_sound(const pack *p, uint32_t i)
{
    const pack_item *item = &p->items[i];
    if (item->kind == PACK_ITEM_END)
        return true;
    return item->kind <= PACK_ITEM_IF && item->next < i && item->other < i &&
           is_field(item->field) && is_field(item->agree_field) && in(p, PACK_OPS, item->op) &&
           in(p, PACK_STATES, item->heard) && in(p, PACK_STATES, item->agree_map) &&
           (item->kind != PACK_ITEM_COPY || item->field != PACK_NONE) &&
           (item->kind != PACK_ITEM_TEXT || in(p, PACK_STRINGS, item->value)) &&
           (item->kind != PACK_ITEM_MAP || in(p, PACK_STATES, item->value));
}

/* A template is filled by recursion, so it must be short. Its items stand together, and lead only
 * to one another and to item 0. */
static bool templates_are_short(const pack *p)
{
    uint32_t end = p->counts[PACK_ITEMS];
    for (uint32_t i = end, first = end; i-- > 1;) {
        const pack_item *item = &p->items[i];
        first = item->next && item->next < first ? item->next : first;
        first = item->other && item->other < first ? item->other : first;
        if (end - i > LIMIT_TEMPLATE_PARTS)
            return false;
        if (i <= first)
            end = i;
    }
    return true;
}

static bool guard_is_sound(const pack *p, const pack_guard *guard)
{
    return fits(p, PACK_CONDITIONS, guard->conditions) && in(p, PACK_OPS, guard->style);
}

static bool rule_is_sound(const pack *p, const pack_rule *r)
{
    return in(p, PACK_STRINGS, r->name) && in(p, PACK_STRINGS, r->class_name) &&
           in(p, PACK_STRINGS, r->place) && in(p, PACK_STRINGS, r->needed_word) &&
           in_or_none(p, PACK_STRINGS, r->guess) && in_or_none(p, PACK_PATTERNS, r->pattern) &&
           is_field(r->whole_field) && in(p, PACK_SHAPES, r->keep_dot) &&
           guard_is_sound(p, &r->speaking) && guard_is_sound(p, &r->writing) &&
           fits(p, PACK_HINTS, r->hints) && r->hints.n <= LIMIT_HINTS &&
           fits(p, PACK_TEMPLATES, r->says) && fits(p, PACK_TEMPLATES, r->writes) &&
           fits(p, PACK_PIECES, r->pieces);
}

static bool rules_are_sound(const pack *p)
{
    bool ok = templates_are_short(p);
    EVERY (i, PACK_PATTERNS) {
        const pack_pattern *pattern = &p->patterns[i];
        ok = ok && in(p, PACK_STRINGS, pattern->source) && fits(p, PACK_LISTS, pattern->fields) &&
             pattern->fields.n <= LIMIT_PATTERN_GROUPS;
        for (uint32_t j = 0; ok && j < pattern->fields.n; j++)
            ok = is_field(p->lists[pattern->fields.first + j]);
    }
    EVERY (i, PACK_CONDITIONS) {
        const pack_condition *c = &p->conditions[i];
        ok = ok && in(p, PACK_SHAPES, c->shape) && c->side <= PACK_WHOLE &&
             in(p, PACK_STRINGS, c->place);
    }
    EVERY (i, PACK_HINTS) {
        const pack_hint *h = &p->hints[i];
        ok = ok && in(p, PACK_SHAPES, h->shape) && h->side < PACK_WHOLE && in(p, PACK_OPS, h->op) &&
             in_or_none(p, PACK_PATTERNS, h->pattern) && in(p, PACK_STATES, h->map) &&
             h->lookup <= p->counts[PACK_LOOKUPS];
    }
    EVERY (i, PACK_PIECES)
        ok = ok && in(p, PACK_STRINGS, p->pieces[i].what) && in(p, PACK_STRINGS, p->pieces[i].file);
    EVERY (i, PACK_ITEMS)
        ok = ok && item_is_sound(p, i);
    EVERY (i, PACK_TEMPLATES)
        ok = ok && in(p, PACK_ITEMS, p->templates[i].item);
    for (size_t i = 0; i < 2; i++)
        ok = ok && rule_is_sound(p, &p->info->user_rules[i]);
    EVERY (i, PACK_RULES)
        ok = ok && rule_is_sound(p, &p->rules[i]);
    return ok;
}

bool pack_is_sound(const pack *p)
{
    return info_is_sound(p) && transducers_are_sound(p) && characters_are_sound(p) &&
           pairs_are_sound(p) && shapes_are_sound(p) && dictionaries_are_sound(p) &&
           rules_are_sound(p);
}
