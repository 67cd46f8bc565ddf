/* Where the pieces of a rule were written, for `explain`. */
#include "compiler/pack/packer.h"

static void add_piece(packer *p, const char *what, place at)
{
    pack_piece piece = {packer_string(p, what), packer_string(p, packer_file(p, at)),
                        (uint32_t)at.line};
    PUSH(p->pieces, piece);
}

/* A name without a definition is one such as a number's {rest}. */
static void collect_uses(const grammar *g, definition *user, const node *n)
{
    if (!n)
        return;
    definition *used = n->kind == NODE_NAME ? grammar_find(g, DEFINE_MAP, n->text) : NULL;
    if (used)
        PUSH(user->uses, used);
    VEC_EACH (child, n->children)
        collect_uses(g, user, *child);
}

static void add_changes(packer *p, const definition *rule, definition *d)
{
    if (d->last_user == rule)
        return;
    d->last_user = rule;
    if (!d->knows_uses) {
        d->knows_uses = true;
        collect_uses(p->b.g, d, d->tree);
        VEC_EACH (r, d->rows) {
            collect_uses(p->b.g, d, r->spoken);
            VEC_EACH (key, r->keys)
                collect_uses(p->b.g, d, *key);
        }
    }
    VEC_EACH (change, d->changes)
        add_piece(p, change->text, change->at);
    VEC_EACH (used, d->uses)
        add_changes(p, rule, *used);
}

/* The pattern or phrase of a line that decides what `speak` makes of a span; or NULL. */
static node *tree_of(grammar *g, const char *keyword, line l)
{
    if (is_text(keyword, "say") || is_text(keyword, "one-way-say"))
        return parse_phrase(g, l.at, l.text);
    if (is_text(keyword, "hint")) {
        const char *end = *l.text == '<' ? strchr(l.text, '>') : NULL;
        l.text = end ? end + 1 : l.text;
        keyword = take_word(&l.text);
    }
    static const char *const with_patterns[] = {"match",      "after",  "before",   "not-after",
                                                "not-before", "except", "keep-dot", "cue-after",
                                                "cue-before", "cue-is"};
    for (size_t i = 0; i < COUNT_OF(with_patterns); i++)
        if (is_text(keyword, with_patterns[i]))
            return parse_pattern(g, l.at, l.text);
    return NULL;
}

void pack_pieces(packer *p, const definition *rule, const char *keyword, line rest)
{
    if (!is_text(rest.at.file, rule->at.file))
        add_piece(p, keyword, rest.at);
    definition of_line = {.tree = tree_of(p->b.g, keyword, rest)};
    add_changes(p, rule, &of_line);
    VEC_FREE(of_line.uses);
}
