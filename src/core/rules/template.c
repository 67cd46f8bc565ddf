/* Filling in templates. A later item that cannot agree sends the walk back into an earlier one, so
 * that a feminine unit picks the feminine form of the number before it. */
#include "core/rules/template.h"

#include "core/text/ascii.h"

typedef struct filling {
    walker *w;
    const fields *fields;
    const pack_item *item;
    feature_set before; /* the features on reaching the item */
    feature_set failed; /* the last features with which the rest had no path */
    bool has_failed;
    size_t n_paths;
} filling;

static bool fill_from(walker *w, uint32_t index, const fields *f, feature_set features);

static bool take_text(void *context, size_t end, feature_set features)
{
    const walker *w = context;
    (void)end, (void)features;
    return pack_gave_text(w->pack, buf_slice(&w->out));
}

bool template_spell(walker *w, uint32_t map, slice input, feature_set features)
{
    return walk_written(w, map, input, features, take_text, w);
}

bool template_enter_item(walker *w, const pack_item *item, const fields *f, feature_set *features)
{
    if (!pack_narrow(w->pack, item->op, features))
        return false;
    if (item->agree_field == PACK_NONE || !(f->present >> item->agree_field & 1))
        return true;
    return walk_first(w, item->agree_map, f->text[item->agree_field], features);
}

static bool fill_rest(void *context, size_t end, feature_set features)
{
    filling *c = context;
    (void)end;
    features = template_leave_item(c->w->pack, c->item, c->before, features);
    if (c->has_failed && features_equal(features, c->failed))
        return false;
    c->failed = features;
    c->has_failed = features_any(features);
    return fill_from(c->w, c->item->next, c->fields, features);
}

static bool fill_rest_after_first(void *context, size_t end, feature_set features)
{
    filling *c = context;
    return c->n_paths++ && fill_rest(c, end, features);
}

static bool fill_map(walker *w, const pack_item *item, const fields *f, feature_set features)
{
    filling c = {.w = w, .fields = f, .item = item, .before = features};
    slice input = item->field == PACK_NONE ? (slice){"", 0} : f->text[item->field];
    if (!template_enter_item(w, item, f, &features))
        return false;
    size_t len = w->out.len;
    feature_set after = features;
    if (!walk_first(w, item->value, input, &after))
        return false;
    if (fill_rest(&c, input.len, after))
        return true;
    w->out.len = len;
    return walk_written(w, item->value, input, features, fill_rest_after_first, &c);
}

static bool fill_items(walker *w, uint32_t index, const fields *f, feature_set features)
{
    while (walker_spend(w)) {
        const pack_item *item = &w->pack->items[index];
        if (item->kind == PACK_ITEM_END)
            return true;
        if (item->field != PACK_NONE && !(f->present >> item->field & 1))
            return false;
        index = item->next;
        switch (item->kind) {
        case PACK_ITEM_TEXT:
            buf_add_string(&w->out, pack_string(w->pack, item->value));
            break;
        case PACK_ITEM_COPY:
            buf_add(&w->out, f->text[item->field].at, f->text[item->field].len);
            break;
        case PACK_ITEM_MAP:
            return fill_map(w, item, f, features);
        case PACK_ITEM_FEATURES:
            if (!template_enter_item(w, item, f, &features))
                return false;
            break;
        case PACK_ITEM_CHOICE:
            if (fill_from(w, item->next, f, features))
                return true;
            index = item->other;
            break;
        default:
            if ((f->present & item->value) != item->value)
                index = item->other;
        }
    }
    return false;
}

static bool fill_from(walker *w, uint32_t index, const fields *f, feature_set features)
{
    size_t len = w->out.len;
    if (fill_items(w, index, f, features))
        return true;
    w->out.len = len;
    return false;
}

bool template_fill(walker *w, const pack_template *template, const fields *f, feature_set features)
{
    size_t start = w->out.len;
    bool filled = !(f->present & ~template->fields) && fill_from(w, template->item, f, features);
    if (w->out.failed)
        w->status = SAYSO_ERROR_MEMORY;
    if (!pack_gave_text(w->pack, (slice){buf_slice(&w->out).at + start, w->out.len - start})) {
        w->out.len = start;
        return false;
    }
    return filled && w->status == SAYSO_OK;
}

/* Whether any of eight bytes is a space before a space or a comma. Nine are read. */
static inline bool has_loose_space(const char *text)
{
    uint64_t next = ascii_load(text + 1);
    return ascii_between(ascii_load(text), ' ', ' ') &
           (ascii_between(next, ' ', ' ') | ascii_between(next, ',', ','));
}

slice template_tidy(buf *text, size_t start)
{
    char *s = text->at;
    size_t end = text->len;
    size_t len = start;
    size_t i = start;
    char last = ' ';
    while (i < end) {
        if (end - i > 8 && (last != ' ' || (s[i] != ' ' && s[i] != ',')) &&
            !has_loose_space(s + i)) {
            last = s[i + 7];
            memmove(s + len, s + i, 8);
            len += 8;
            i += 8;
            continue;
        }
        for (size_t stop = end - i > 8 ? i + 8 : end; i < stop; i++) {
            char c = s[i];
            len -= (c == ',') & (last == ' ') & (len > start);
            s[len] = c;
            len += (c != ' ') | (last != ' ');
            last = c;
        }
    }
    text->len = len - (last == ' ' && len > start);
    return (slice){s ? s + start : "", text->len - start};
}
