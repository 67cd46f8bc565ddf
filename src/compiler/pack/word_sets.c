/* The words that a template can say at its start, found by following its inverted maps. */
#include "compiler/pack/word_sets.h"

#include "core/text/utf8.h"

/* A word is known by its first eight bytes. Its last character there may need three more, and the
 * next character four. Pairs of words only save time, so they get the shorter search. */
enum { HEAD = 8, MAX_VISITS = 200000, MAX_PAIR_VISITS = 40000 };

/* A point in a template, inside a map unless `state` is 0. It is compared by its bytes. */
typedef struct point {
    uint32_t item, state;
    uint32_t len;
    char word[HEAD + 8];
} point;

typedef struct explorer {
    packer *p;
    dict seen;
    size_t max_visits;
    word_set *words;
    bool is_later; /* the words are not a template's first, so signs may stand before them */

    /* If it is set, it takes over after each word, which counts only if it may find none. */
    struct explorer *next;
} explorer;

/* A word is cut where an unspaced letter follows it at once. */
typedef enum word_state { WORD_GOES_ON, WORD_IS_KNOWN, WORD_IS_CUT, WORD_IS_INVALID } word_state;

/* It and its helpers say whether the template may end with no word. */
static bool visit(explorer *e, point at);

static bool is_spent(const explorer *e)
{
    return e->seen.n > e->max_visits;
}

static void mark(explorer *e, const point *at)
{
    uint32_t bucket = pack_hash_word(at->word, at->len, PACK_WORD_BITS);
    e->words->bits[bucket / 64] |= (uint64_t)(at->len > 0) << bucket % 64;
}

static word_state add_byte(const explorer *e, point *at, char byte)
{
    if (byte == ' ' && !at->len)
        return WORD_GOES_ON;
    at->word[at->len++] = byte;
    size_t whole = utf8_valid_prefix((slice){at->word, at->len});
    if (whole < at->len)
        return at->len - whole < 4 ? WORD_GOES_ON : WORD_IS_INVALID;
    unsigned flags =
        e->p->info.at->class_flags[packed_class(e->p, utf8_previous(at->word, &whole))];
    if (flags & PACK_CHAR_UNSPACED && !whole)
        return WORD_IS_KNOWN;
    bool is_in_word = flags & PACK_CHAR_WORD;
    if (!is_in_word || whole >= HEAD) {
        memset(at->word + whole, 0, at->len - whole);
        at->len = (uint32_t)whole;
    }
    if (flags & PACK_CHAR_UNSPACED)
        return WORD_IS_CUT;
    bool goes_on = is_in_word ? at->len < HEAD || e->next : !at->len && e->is_later;
    return goes_on ? WORD_GOES_ON : WORD_IS_KNOWN;
}

/* Takes `first` unless it is negative, then the arc's text from `from` on. */
static bool follow_arc(explorer *e, point at, const pack_arc *arc, int first, unsigned from)
{
    word_state state = first < 0 ? WORD_GOES_ON : add_byte(e, &at, (char)first);
    while (state == WORD_GOES_ON && from < arc->n_in)
        state = add_byte(e, &at, e->p->strings.at[arc->text + from++]);
    at.state = arc->next;
    if (state == WORD_GOES_ON)
        return visit(e, at);
    if (state == WORD_IS_CUT ||
        (state == WORD_IS_KNOWN &&
         (!e->next || follow_arc(e->next, (point){.item = at.item}, arc, -1, from))))
        mark(e, &at);
    return false;
}

static bool visit_state(explorer *e, point at)
{
    const pack_state *state = &e->p->states.at[at.state];
    bool may_end = false;
    for (uint32_t i = 0; i < state->n_arcs; i++) {
        const pack_arc *arc = &e->p->arcs.at[state->first_arc + i];
        for (int byte = arc->low; byte <= arc->high; byte++)
            may_end |= follow_arc(e, at, arc, arc->high ? byte : -1, 0);
    }
    if (state->is_final) {
        at.item = e->p->items.at[at.item].next;
        at.state = 0;
        may_end |= visit(e, at);
    }
    return may_end;
}

static bool visit_item(explorer *e, point at)
{
    const pack_item *item = &e->p->items.at[at.item];
    if (item->kind == PACK_ITEM_END) {
        mark(e, &at);
        return !at.len;
    }
    if (item->kind < PACK_ITEM_FEATURES) {
        at.state = item->heard;
        return item->heard && visit(e, at);
    }
    at.item = item->next;
    bool may_end = visit(e, at);
    at.item = item->other;
    return (item->kind != PACK_ITEM_FEATURES && visit(e, at)) || may_end;
}

/* A point that is still being searched is taken to end, which is on the safe side. */
static bool visit(explorer *e, point at)
{
    enum { UNSEEN, MAY_END, CANNOT_END };
    if (is_spent(e))
        return true;
    struct dict_entry *entry = dict_entry(&e->seen, KEY_OF(at));
    if (entry->number != UNSEEN)
        return entry->number == MAY_END;
    entry->number = at.len ? CANNOT_END : MAY_END;
    bool may_end = at.state ? visit_state(e, at) : visit_item(e, at);
    if (!at.len && !may_end)
        dict_entry(&e->seen, KEY_OF(at))->number = CANNOT_END;
    return may_end;
}

void word_set_add(word_set *all, const word_set *some)
{
    for (size_t i = 0; i < COUNT_OF(all->bits); i++)
        all->bits[i] |= some->bits[i];
    all->is_any |= some->is_any;
}

word_set word_set_of(packer *p, const char *text)
{
    word_set words = {0};
    explorer e = {.p = p, .words = &words, .is_later = true};
    point at = {0};
    while (*text && add_byte(&e, &at, *text) == WORD_GOES_ON)
        text++;
    mark(&e, &at);
    words.is_any = !at.len;
    return words;
}

void openings_add(packer *p, uint32_t first_item, openings *all)
{
    word_set words = {0};
    explorer firsts = {.p = p, .max_visits = MAX_VISITS, .words = &words};
    visit(&firsts, (point){.item = first_item});
    words.is_any = is_spent(&firsts);
    word_set_add(&all->firsts, &words);

    explorer seconds = {p, .max_visits = MAX_PAIR_VISITS, .words = &all->seconds, .is_later = true};
    explorer alone = {p, .max_visits = MAX_PAIR_VISITS, .words = &all->alone, .next = &seconds};
    if (!words.is_any)
        visit(&alone, (point){.item = first_item});
    if (words.is_any || is_spent(&alone) || is_spent(&seconds))
        word_set_add(&all->alone, &words);
    dict_free(&firsts.seen);
    dict_free(&seconds.seen);
    dict_free(&alone.seen);
}

word_set later_words(packer *p, uint32_t item)
{
    word_set words = {0};
    explorer e = {.p = p, .max_visits = MAX_VISITS, .words = &words, .is_later = true};
    words.is_any = visit(&e, (point){.item = item}) || is_spent(&e);
    dict_free(&e.seen);
    return words;
}
