/* Filling in templates: literal words, and fields sent through maps, all agreeing in features. */
#ifndef SAYSO_CORE_RULES_TEMPLATE_H
#define SAYSO_CORE_RULES_TEMPLATE_H

#include "core/rules/fields.h"
#include "core/rules/walk.h"

/* Adds the first path through a template to walker.out. False if it has none. */
bool template_fill(walker *w, const pack_template *template, const fields *f, feature_set features);

/* The same for one map alone, such as a numeral, with walker.out empty at first. */
bool template_spell(walker *w, uint32_t map, slice input, feature_set features);

/* Narrows the features as an item asks, before its map if it has one. False if none are left.
 * Agreement with a field that is not there asks nothing. */
bool template_enter_item(walker *w, const pack_item *item, const fields *f, feature_set *features);

/* The features after an item's map: what the item set for the map alone is as it was before. */
static inline feature_set template_leave_item(const pack *p, const pack_item *item,
                                              feature_set before, feature_set after)
{
    if (!item->op)
        return after;
    feature_set local = p->ops[item->op].free;
    return features_or(features_without(after, local), features_and(before, local));
}

/* Squeezes runs of spaces in the buffer from `start` on, and trims them at both ends and before
 * a comma. */
slice template_tidy(buf *text, size_t start);

#endif
