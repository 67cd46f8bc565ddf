/* Opening a scorer from its options, and closing it. */
#include "toolkit/score/scorer.h"

#include <unicode/ubrk.h>
#include <unicode/ucasemap.h>

#include "core/pipeline/pipeline.h"
#include "core/rules/language.h"
#include "core/script/script.h"
#include "core/text/error.h"
#include "core/text/options.h"
#include "toolkit/formats/nist.h"

const char *const equivalence_names[END_EQUIVALENCES] = {
    "accents",  "spellings", "contractions", "fillers", "readings",   "compounds",
    "acronyms", "tags",      "spacing",      "scripts", "equivalents"};

static const char *const modes[N_NORMALIZATIONS] = {"fair", "none", "sclite", "whisper",
                                                    "leaderboard"};

static const char *const forgivable_names[] = {"spacing", "scripts", "brackets"};

/* The last section of the tables that each equivalence needs; its first follows the one before. */
static const struct {
    equivalence user;
    section last;
} table_users[] = {{AS_ACCENTS, SECTION_ACCENTS},           {AS_SPELLINGS, SECTION_VARIANTS},
                   {AS_CONTRACTIONS, SECTION_CONTRACTIONS}, {AS_FILLERS, SECTION_NOT_FILLERS},
                   {AS_COMPOUNDS, SECTION_SANDHI},          {AS_TAGS, SECTION_TAGS},
                   {AS_SCRIPTS, SECTION_LETTER_NAMES}};

/* Sets a bit for each name that an option lists, by its place among the first n `names`. "all" sets
 * those of `usual`. */
static sayso_status parse_names(const sayso_options *options, const char *option,
                                const char *const *names, unsigned n, unsigned usual,
                                unsigned *bits, sayso_error *error)
{
    const char *list = sayso_options_get(options, option);
    slice rest = list && *list ? slice_of(list) : (slice){0};
    for (slice name; slice_split(&rest, ',', &name);) {
        unsigned found = 0;
        for (unsigned i = 0; i < n; i++)
            if (slice_equals(name, slice_of(names[i])) ||
                (usual >> i & 1 && slice_equals(name, slice_of("all"))))
                found |= 1U << i;
        if (!found) {
            buf known = {0};
            for (size_t i = 0; i < n; i++)
                buf_printf(&known, "%s, ", names[i]);
            error_describe(error, SAYSO_ERROR_USAGE,
                           "the option \"%s\" takes %sor all, not \"%.*s\"", option,
                           buf_string(&known), (int)name.len, name.at);
            buf_free(&known);
            return SAYSO_ERROR_USAGE;
        }
        *bits |= found;
    }
    return SAYSO_OK;
}

sayso_status step_runner_open(step_runner *step, const char *name, const sayso_options *options,
                              sayso_error *error)
{
    sayso_status status = sayso_pipeline_new(name, options, &step->pipeline, error);
    return status == SAYSO_OK ? sayso_result_new(step->pipeline, &step->result, error) : status;
}

void step_runner_close(step_runner *step)
{
    sayso_result_free(step->result);
    sayso_pipeline_free(step->pipeline);
}

slice scorer_run(sayso_scorer *s, const step_runner *step, slice text)
{
    sayso_run(step->result, text.at, text.len, &s->failure);
    text.at = sayso_result_text(step->result, &text.len);
    return text;
}

void scorer_recover(sayso_scorer *s)
{
    s->failure.status = SAYSO_OK;
    s->equivalents.patterns.failed = false;
}

void scorer_forget(sayso_scorer *s)
{
    if (key_set_size(&s->words) || s->words.failed)
        memset(s->recent, 0, sizeof s->recent);
    key_set_clear(&s->words);
    s->infos.n = s->aligner.edits.n = 0;
    scorer_recover(s);
}

static const script *fold_rules(const sayso_scorer *s)
{
    return s->fold.pipeline->steps[s->fold.pipeline->n_steps - 1].shared;
}

static sayso_status open_fair(sayso_scorer *s, const sayso_options *options, sayso_error *error)
{
    sayso_status status = step_runner_open(&s->fold, "fold", options, error);
    if (status != SAYSO_OK)
        return status;
    const script *rules = fold_rules(s);
    for (uint32_t rule = 0; rule < rules->pack.counts[SCRIPT_RULES]; rule++)
        s->has_homophones |= rules->is_on[rule] && !strncmp(script_rule_name(rules, rule),
                                                            "homophones", strlen("homophones"));
    if (!scorer_forgives(s, AS_READINGS))
        return SAYSO_OK;
    s->lattice.normalize = scorer_normalize;
    s->lattice.context = s;
    if ((status = language_open(options, &s->lang, error)) == SAYSO_ERROR_LANGUAGE) {
        language_free(s->lang);
        s->lang = NULL;
        s->equal &= ~(1U << AS_READINGS);
        return SAYSO_OK;
    }
    sayso_options *only_case = NULL;
    if (status == SAYSO_OK &&
        (status = step_runner_open(&s->clean, "clean", options, error)) == SAYSO_OK &&
        (status = options_copy(options, &only_case, error)) == SAYSO_OK &&
        (status = sayso_options_set(only_case, "skip", "all", error)) == SAYSO_OK &&
        (status = sayso_options_set(only_case, "with", "case", error)) == SAYSO_OK)
        status = step_runner_open(&s->lower, "fold", only_case, error);
    sayso_options_free(only_case);
    return status;
}

static sayso_status load_equivalents(sayso_scorer *s, const sayso_options *options,
                                     sayso_error *error)
{
    uint32_t sections = 0;
    for (size_t i = 0, first = 0; i < COUNT_OF(table_users); first = table_users[i++].last + 1)
        if (scorer_forgives(s, table_users[i].user))
            sections |= (2U << table_users[i].last) - (1U << first);
    if (s->normalization >= NORMALIZE_WHISPER)
        sections = (1 << SECTION_USER) - (1 << SECTION_WHISPER_FIRST);
    const char *tag = sayso_options_get(options, "lang");
    if (sections && !equivalents_load(&s->equivalents, tag, modes[s->normalization], sections,
                                      scorer_normalize, s))
        return error_memory(error);
    if (s->normalization == NORMALIZE_LEADERBOARD &&
        !s->equivalents.first_rows[SECTION_WHISPER_NUMBERS].n)
        return error_set(
            error, SAYSO_ERROR_LANGUAGE,
            "there are no tables of the leaderboard's for \"%s\"; normalize with fair or whisper",
            tag);
    const char *paths = sayso_options_get(options, "equivalents");
    sayso_status status = SAYSO_OK;
    slice rest = paths ? slice_of(paths) : (slice){0};
    for (slice path; status == SAYSO_OK && slice_split(&rest, ',', &path);) {
        buf_clear(&s->text);
        buf_add(&s->text, path.at, path.len);
        status = s->text.failed ? error_memory(error)
                                : equivalents_read(&s->equivalents, buf_string(&s->text),
                                                   scorer_normalize, s, error);
    }
    return status;
}

static sayso_status open_metrics(sayso_scorer *s, const sayso_options *options, sayso_error *error)
{
    const char *terms = sayso_options_get(options, "terms");
    if (!terms && s->metrics & TERM_METRICS)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "recall and precision are those of key terms; name a file of them in the "
                         "option \"terms\"");
    const char *collar = sayso_options_get(options, "collar");
    if (!nist_read_seconds(slice_of(collar), &s->collar) || s->collar < 0)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"collar\" takes seconds, not \"%s\"", collar);
    s->metrics |= terms ? TERM_METRICS : 0;
    sayso_status status = terms ? terms_read(s, terms, error) : SAYSO_OK;
    return status == SAYSO_OK && s->metrics & 1 << METRIC_ENTITIES ? entities_open(s, error)
                                                                   : status;
}

/* All that a figure depends on, so that two reports can be seen to be comparable. */
static void sign(sayso_scorer *s, const sayso_options *options)
{
    static const char *const settings[] = {"lang",  "characters", "distinguish", "forgive",
                                           "style", "skip",       "with",        "keep-letters"};
    buf *out = &s->signature;
    buf_printf(out, "sayso:%s|normalize:%s", sayso_version(), modes[s->normalization]);
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        const char *value = sayso_options_get(options, settings[i]);
        if (value && strcmp(value, "false") != 0)
            buf_printf(out, "|%s:%s", settings[i], value);
    }
    if (s->metrics & 1 << METRIC_TCPWER)
        buf_printf(out, "|collar:%s", sayso_options_get(options, "collar"));
    if (s->lang)
        buf_printf(out, "|pack:%08x", (uint32_t)s->lang->pack.header->checksum);
    if (s->fold.pipeline) {
        const script_pack *p = &fold_rules(s)->pack;
        slice moves = {(const char *)p->rows, p->counts[SCRIPT_ROWS] * sizeof *p->rows};
        buf_printf(out, "|scripts:%08x", (uint32_t)slice_hash(moves));
    }
    if (s->lang && s->lang->lexicon)
        buf_printf(out, "|lexicon:%08x", (uint32_t)s->lang->lexicon->checksum);
    if (s->equivalents.checksum)
        buf_printf(out, "|equivalents:%08x", (uint32_t)s->equivalents.checksum);
    if (s->terms.checksum)
        buf_printf(out, "|terms:%08x", (uint32_t)s->terms.checksum);
    UVersionInfo icu;
    u_getVersion(icu);
    buf_printf(out, "|icu:%d.%d", icu[0], icu[1]);
    buf_string(out);
}

static sayso_status open_scorer(sayso_scorer *s, sayso_options *options, sayso_error *error)
{
    unsigned distinguished = 0;
    unsigned forgiven = 0;
    sayso_status status;
    for (int mode = 0; mode < N_NORMALIZATIONS; mode++)
        if (options_is(options, "normalize", modes[mode]))
            s->normalization = (normalization)mode;
    if ((status = parse_names(options, "metrics", metric_names, N_METRICS, USUAL_METRICS,
                              &s->metrics, error)) != SAYSO_OK ||
        (status = parse_names(options, "distinguish", equivalence_names, AS_TAGS, ~0U,
                              &distinguished, error)) != SAYSO_OK ||
        (status = parse_names(options, "forgive", forgivable_names, COUNT_OF(forgivable_names), ~0U,
                              &forgiven, error)) != SAYSO_OK ||
        (status = sayso_options_set(options, "spans", "false", error)) != SAYSO_OK ||
        (status = sayso_options_set(options, "separator", "\x1F", error)) != SAYSO_OK)
        return status;
    if (!s->metrics)
        return error_set(error, SAYSO_ERROR_USAGE, "the option \"metrics\" names no metric");
    if (forgiven && s->normalization != NORMALIZE_FAIR)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "the option \"forgive\" is for fair scoring; leave out \"normalize\"");
    if (s->normalization == NORMALIZE_FAIR)
        s->equal = (~distinguished & ((1U << AS_TAGS) - 1)) << 1 | (forgiven & 3) << AS_SPACING;
    if (s->normalization == NORMALIZE_LEADERBOARD)
        s->equal = 1U << AS_SPACING | 1U << AS_ACRONYMS;
    s->forgives_brackets = forgiven & 4;
    if (s->normalization == NORMALIZE_FAIR && (status = open_fair(s, options, error)) != SAYSO_OK)
        return status;
    if (options_is(options, "characters", "graphemes") &&
        (status = step_runner_open(&s->graphemes, "graphemes", options, error)) != SAYSO_OK)
        return status;
    if ((status = load_equivalents(s, options, error)) != SAYSO_OK ||
        (status = open_metrics(s, options, error)) != SAYSO_OK)
        return status;
    sign(s, options);
    return s->signature.failed || s->failure.status ? error_memory(error) : SAYSO_OK;
}

sayso_status sayso_scorer_new(const sayso_options *options, sayso_scorer **out, sayso_error *error)
{
    sayso_options *own = NULL;
    *out = mem_new(1, sizeof **out);
    sayso_status status =
        *out ? language_settle_options(options, &own, error) : error_memory(error);
    if (status == SAYSO_OK)
        status = open_scorer(*out, own, error);
    sayso_options_free(own);
    if (status != SAYSO_OK) {
        sayso_scorer_free(*out);
        *out = NULL;
    }
    return status;
}

const char *sayso_scorer_signature(const sayso_scorer *scorer)
{
    return scorer->signature.at;
}

void sayso_scorer_free(sayso_scorer *scorer)
{
    sayso_scorer *s = scorer;
    if (!s)
        return;
    step_runner_close(&s->clean);
    step_runner_close(&s->fold);
    step_runner_close(&s->lower);
    step_runner_close(&s->graphemes);
    lattice_free(&s->lattice);
    language_free(s->lang);
    equivalents_free(&s->equivalents);
    if (s->word_breaks)
        ubrk_close(s->word_breaks);
    ucasemap_close(s->case_map);
    key_set_free(&s->words);
    key_set_free(&s->ngrams);
    graph_free(&s->ref);
    graph_free(&s->hyp);
    aligner_free(&s->aligner);
    nfc_free(&s->nfc);
    buf_free(&s->signature);
    buf_free(&s->text);
    buf_free(&s->phrase);
    buf_free(&s->pair);
    buf_free(&s->mended);
    key_set_free(&s->seams);
    key_set_free(&s->number_words);
    terms_free(&s->terms);
    VEC_FREE(s->pardons);
    for (size_t i = 0; i < COUNT_OF(s->scratch); i++)
        buf_free(&s->scratch[i]);
    VEC_FREE(s->infos);
    VEC_FREE(s->left);
    VEC_FREE(s->right);
    VEC_FREE(s->tallies);
    VEC_FREE(s->starts);
    mem_free(s);
}
