/* Reading a model's sections in place, without trusting them. */
#include "toolkit/respell/model.h"

#include "core/text/utf8.h"
#include "toolkit/respell/features.h"

const model_kind respell_kind = {"respell", 1};

/* A search ends only at a free slot, so there must be one. */
static bool view_tally(frozen_tally *t, slice section)
{
    *t = (frozen_tally){(const frozen_slot *)section.at, section.len / sizeof *t->at};
    for (size_t i = 0; i < t->n; i++)
        if (!t->at[i].value)
            return true;
    return false;
}

static bool labels_are_sound(slice labels)
{
    return labels.len && !labels.at[labels.len - 1] && utf8_valid_prefix(labels) == labels.len;
}

bool respell_model_view(respell_model *model, const slice *sections)
{
    if (sections[RESPELL_SETTINGS].len != sizeof model->settings)
        return false;
    memcpy(&model->settings, sections[RESPELL_SETTINGS].at, sizeof model->settings);
    model->labels = sections[RESPELL_LABELS];
    model->lists = (list_view){(const list_item *)sections[RESPELL_LISTS].at,
                               sections[RESPELL_LISTS].len / sizeof(list_item)};
    model->grams = (const letter_gram *)sections[RESPELL_GRAMS].at;
    model->n_grams = sections[RESPELL_GRAMS].len / sizeof(letter_gram);
    for (size_t i = 1; i < model->n_grams; i++)
        if (model->grams[i].shorter >= i)
            return false;
    return model->n_grams > 1 && labels_are_sound(model->labels) &&
           forest_view(&model->trees, sections[RESPELL_TREES], N_FEATURES) &&
           view_tally(&model->counts, sections[RESPELL_COUNTS]) &&
           view_tally(&model->list_starts, sections[RESPELL_LIST_STARTS]) &&
           view_tally(&model->prefixes, sections[RESPELL_PREFIXES]) &&
           view_tally(&model->gram_links, sections[RESPELL_GRAM_LINKS]);
}

slice respell_label(const respell_model *model, uint32_t label)
{
    bool is_sound = label < model->labels.len && !utf8_is_trail(model->labels.at[label]);
    return slice_of(is_sound ? model->labels.at + label : "");
}
