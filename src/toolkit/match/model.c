/* Opening a model for `match`, and checking that its indexes stay in bounds. */
#include "toolkit/match/model.h"

#include "core/text/error.h"
#include "core/text/utf8.h"

const model_kind match_model_kind = {"match", 1};

static bool view_index(match_index *index, slice starts, slice postings, size_t n_terms)
{
    size_t n = postings.len / sizeof *index->postings;
    index->starts = (const uint32_t *)starts.at;
    index->postings = (const match_posting *)postings.at;
    bool fits = starts.len == (n_terms + 1) * sizeof *index->starts;
    for (size_t i = 0; fits && i <= n_terms; i++)
        fits = index->starts[i] <= n;
    for (size_t i = 0; fits && i < n; i++)
        fits = index->postings[i].target < index->n_targets && index->postings[i].weight > 0;
    return fits;
}

static bool starts_string(slice strings, uint32_t offset)
{
    return offset < strings.len && !utf8_is_trail(strings.at[offset]);
}

bool match_model_view(match_model *m, const slice *sections)
{
    slice strings = sections[MATCH_SECTION_STRINGS];
    m->strings = strings.at;
    m->entries = (const match_entry *)sections[MATCH_SECTION_ENTRIES].at;
    m->examples = (const match_example *)sections[MATCH_SECTION_EXAMPLES].at;
    m->keys = (const match_key *)sections[MATCH_SECTION_KEYS].at;
    m->weights = (const float *)sections[MATCH_SECTION_WEIGHTS].at;
    m->n_entries = sections[MATCH_SECTION_ENTRIES].len / sizeof *m->entries;
    m->n_examples = sections[MATCH_SECTION_EXAMPLES].len / sizeof *m->examples;
    m->n_terms = sections[MATCH_SECTION_KEYS].len / sizeof *m->keys;
    m->indexes[MATCH_SPELLINGS].n_targets = m->n_terms;
    m->indexes[MATCH_EXAMPLES].n_targets = m->n_examples;
    m->indexes[MATCH_ENTRIES].n_targets = m->n_entries;

    bool fits = strings.len && !strings.at[strings.len - 1] &&
                utf8_valid_prefix(strings) == strings.len &&
                sections[MATCH_SECTION_WEIGHTS].len == m->n_terms * sizeof *m->weights;
    for (size_t i = 0; fits && i < m->n_entries; i++)
        fits = starts_string(strings, m->entries[i].id) &&
               starts_string(strings, m->entries[i].label) && m->entries[i].prior > 0;
    for (size_t i = 0; fits && i < m->n_examples; i++)
        fits = m->examples[i].entry < m->n_entries && m->examples[i].source <= MATCH_PAIR;
    for (size_t i = 0; fits && i < m->n_terms; i++)
        fits = m->keys[i].term < m->n_terms;
    const slice *pair = sections + MATCH_SECTION_INDEXES;
    for (size_t i = 0; fits && i < MATCH_N_INDEXES; i++, pair += 2)
        fits = view_index(&m->indexes[i], pair[0], pair[1], m->n_terms);
    return fits;
}

sayso_status match_model_open(match_model *m, const sayso_options *options, sayso_error *error)
{
    const char *path = sayso_options_get(options, "model");
    if (!path)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "match needs the option \"model\" (-m); `sayso train match` makes one");
    sayso_status status = model_file_open(&m->file, path, &match_model_kind, error);
    if (status == SAYSO_OK && !match_model_view(m, m->file.sections))
        return model_file_damaged(path, error);
    return status;
}

bool match_model_find(const match_model *m, uint64_t hash, uint32_t *term)
{
    if (!m->n_terms)
        return false;
    const match_key *key = m->keys;
    for (size_t n = m->n_terms; n > 1; n -= n / 2)
        key += key[n / 2].hash <= hash ? n / 2 : 0;
    *term = (uint32_t)key->term;
    return key->hash == hash;
}
