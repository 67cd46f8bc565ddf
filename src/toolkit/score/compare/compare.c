/* Comparing one hypothesis with its references. */
#include "core/text/error.h"
#include "core/text/limit.h"
#include "core/text/unicode.h"
#include "toolkit/score/compare/spaces.h"
#include "toolkit/score/scorer.h"

static bool list_words(sayso_scorer *s, slice text, symbols *out)
{
    if (s->normalization != NORMALIZE_NONE) {
        buf_clear(&s->text);
        scorer_normalize(s, text, &s->text);
        if (s->text.failed)
            return false;
        text = buf_slice(&s->text);
    }
    out->n = 0;
    for (slice word; spaces_next_word(&text, &word);)
        if (!VEC_PUSH(*out, vocabulary_add(&s->words, s->recent, word)))
            return false;
    return !s->words.failed;
}

static bool is_space_at(slice text, size_t pos)
{
    return pos >= text.len || text.at[pos] == ' ';
}

/* Cuts off the words that two texts start and end with, which need not be looked up. Gives how many
 * there were. */
static size_t trim_common_words(slice *a, slice *b)
{
    size_t shorter = a->len < b->len ? a->len : b->len;
    size_t head = 0;
    size_t tail = 0;
    while (head < shorter && a->at[head] == b->at[head])
        head++;
    while (head && !(is_space_at(*a, head) && is_space_at(*b, head)))
        head--;
    while (tail < shorter - head && a->at[a->len - tail - 1] == b->at[b->len - tail - 1])
        tail++;
    while (tail && !is_space_at(*a, a->len - tail))
        tail--;
    size_t n_words = spaces_count_words((slice){a->at, head}) +
                     spaces_count_words((slice){a->at + a->len - tail, tail});
    *a = (slice){a->at + head, a->len - head - tail};
    *b = (slice){b->at + head, b->len - head - tail};
    return n_words;
}

/* Adds the arcs that only the other side's words can call for. */
static bool add_partners(sayso_scorer *s, utterance ref, utterance hyp)
{
    size_t n_ref_arcs = s->ref.arcs.n;
    size_t n_hyp_arcs = s->hyp.arcs.n;
    /* The leaderboard tries every join, even of words that already have a partner. */
    for (size_t i = 0; s->normalization == NORMALIZE_LEADERBOARD && i < n_ref_arcs + n_hyp_arcs;
         i++)
        (i < n_ref_arcs ? &s->ref.arcs.at[i] : &s->hyp.arcs.at[i - n_ref_arcs])->flags &=
            ~ARC_PAIRED;
    s->unsearched[0] = ref.text;
    s->unsearched[1] = hyp.text;
    if ((scorer_forgives(s, AS_COMPOUNDS) || scorer_forgives(s, AS_ACRONYMS) ||
         scorer_forgives(s, AS_SPACING)) &&
        (!scorer_join_compounds(s, &s->ref, &s->hyp) ||
         !scorer_join_compounds(s, &s->hyp, &s->ref)))
        return false;
    if (scorer_forgives(s, AS_SCRIPTS) && !scorer_pair_scripts(s, &s->ref, &s->hyp))
        return false;
    return !s->ref.failed && (s->ref.arcs.n == n_ref_arcs || graph_finish(&s->ref)) &&
           !s->hyp.failed && (s->hyp.arcs.n == n_hyp_arcs || graph_finish(&s->hyp));
}

/* Leaves the outcome in s->aligner.edits. A negative collar means that times do not count. */
static sayso_status align(sayso_scorer *s, utterance ref, utterance hyp, double collar,
                          sayso_error *error)
{
    aligner *a = &s->aligner;
    s->n_conflicts = s->pardons.n = 0;
    s->are_same =
        collar < 0 && slice_equals(ref.text, hyp.text) && ref.has_choices == hyp.has_choices;
    s->uses_graphs = s->normalization == NORMALIZE_FAIR || s->equal || ref.n_parts || hyp.n_parts ||
                     ref.has_choices || hyp.has_choices ||
                     s->equivalents.first_rows[SECTION_USER].n || s->metrics & TERM_METRICS;
    s->n_trimmed = !s->uses_graphs && s->lists_only_errors && s->normalization == NORMALIZE_NONE
                       ? trim_common_words(&ref.text, &hyp.text)
                       : 0;
    if (!s->uses_graphs)
        return list_words(s, ref.text, &a->ref_keys) && list_words(s, hyp.text, &a->hyp_keys)
                   ? align_words(a, key_set_size(&s->words), error)
                   : error_memory(error);

    graph *heard = s->are_same ? &s->ref : &s->hyp;
    sayso_status status = scorer_expand(s, ref, &s->ref, error);
    if (status == SAYSO_OK && !s->are_same)
        status = scorer_expand(s, hyp, &s->hyp, error);
    if (status != SAYSO_OK ||
        (status = align_defaults(a, &s->ref, heard, key_set_size(&s->words), error)) != SAYSO_OK)
        return status;
    if (a->distance.n_errors &&
        (!band_thin_long_spans(a, &s->ref, &s->hyp) || !add_partners(s, ref, hyp)))
        return error_memory(error);
    status = collar < 0 ? align_graphs(a, &s->ref, heard, error)
                        : align_timed(a, &s->ref, heard, collar, error);
    if (status == SAYSO_OK && !s->are_same)
        s->n_conflicts = values_charge(&a->edits, &s->ref, &s->hyp);
    return status;
}

/* Adds a word and the space before it. Words that ICU parted had none. */
static void add_spaced(sayso_scorer *s, uint32_t number)
{
    slice word = scorer_word(s, number);
    size_t end = s->text.len;
    size_t start = 0;
    if (!word.len)
        return;
    if (end && !(s->normalization == NORMALIZE_FAIR &&
                 (unicode_is_unspaced(utf8_next(word.at, &start)) ||
                  unicode_is_unspaced(utf8_previous(s->text.at, &end)))))
        buf_add_byte(&s->text, ' ');
    buf_add(&s->text, word.at, word.len);
}

/* Moves s->text into `out` as code points, or as the numbers of its graphemes. */
static bool take_chars(sayso_scorer *s, symbols *out, size_t *n_symbols)
{
    slice text = buf_slice(&s->text);
    if (s->text.failed || !VEC_RESERVE(*out, text.len))
        return false;
    out->n = 0;
    if (s->graphemes.result) {
        text = scorer_run(s, &s->graphemes, text);
        for (slice grapheme; slice_split(&text, '\x1F', &grapheme);)
            if (grapheme.len)
                out->at[out->n++] = key_set_add(&s->words, grapheme.at, grapheme.len);
    } else {
        for (size_t pos = 0; pos < text.len;)
            out->at[out->n++] = (uint32_t)utf8_next(text.at, &pos);
    }
    VEC_EACH (symbol, *out)
        *n_symbols = *symbol < *n_symbols ? *n_symbols : *symbol + 1;
    buf_clear(&s->text);
    return !s->words.failed;
}

/* Characters are compared along the readings that the words chose. Equal words are spelled alike.
 */
static bool count_chars(sayso_scorer *s, uint64_t *n)
{
    size_t n_symbols = 0;
    buf_clear(&s->text);
    for (size_t i = 0; i < s->aligner.ref_keys.n; i++)
        add_spaced(s, s->uses_graphs ? s->ref.arcs.at[s->ref.path.at[i]].word
                                     : s->aligner.ref_keys.at[i]);
    if (!take_chars(s, &s->left, &n_symbols))
        return false;
    n[SAYSO_COUNT_CHARS] = s->left.n;
    if (!n[SAYSO_COUNT_WORD_ERRORS])
        return true;
    VEC_EACH (edit, s->aligner.edits)
        add_spaced(s, edit->ref);
    if (!take_chars(s, &s->left, &n_symbols))
        return false;
    VEC_EACH (edit, s->aligner.edits)
        add_spaced(s, edit->kind == SAYSO_EDIT_MATCH ? edit->ref : edit->hyp);
    if (!take_chars(s, &s->right, &n_symbols) ||
        !distance_measure(&s->aligner.distance, &s->left, &s->right, n_symbols))
        return false;
    n[SAYSO_COUNT_CHAR_ERRORS] = s->aligner.distance.n_errors + s->n_conflicts;
    return true;
}

/* As sclite counts them: the words of the choices that were made, and every optional word. */
static size_t count_chosen_words(const sayso_scorer *s)
{
    size_t n = 0;
    VEC_EACH (token, s->ref.tokens)
        n += token->is_optional;
    VEC_EACH (edit, s->aligner.edits)
        n += edit->ref != NO_WORD &&
             !s->ref.tokens.at[s->ref.arcs.at[edit->ref_arc].token].is_optional;
    return n;
}

static sayso_status count_errors(sayso_scorer *s, utterance ref, utterance hyp, sayso_counts *out,
                                 sayso_error *error)
{
    uint64_t *n = out->n;
    sayso_status status = align(s, ref, hyp, -1, error);
    if (status != SAYSO_OK)
        return status;
    *out = (sayso_counts){0};
    if (s->normalization == NORMALIZE_LEADERBOARD && !s->aligner.ref_keys.n) {
        s->aligner.edits.n = 0; /* it leaves out an utterance whose reference has no words */
        return SAYSO_OK;
    }
    VEC_EACH (edit, s->aligner.edits) {
        n[SAYSO_COUNT_SUBSTITUTIONS] += edit->kind == SAYSO_EDIT_SUBSTITUTION;
        n[SAYSO_COUNT_DELETIONS] += edit->kind == SAYSO_EDIT_DELETION;
        n[SAYSO_COUNT_INSERTIONS] += edit->kind == SAYSO_EDIT_INSERTION;
    }
    n[SAYSO_COUNT_WORDS] = s->aligner.ref_keys.n + s->n_trimmed;
    if (s->normalization == NORMALIZE_SCLITE && ref.has_choices)
        n[SAYSO_COUNT_WORDS] = count_chosen_words(s);
    n[SAYSO_COUNT_WORD_ERRORS] =
        n[SAYSO_COUNT_SUBSTITUTIONS] + n[SAYSO_COUNT_DELETIONS] + n[SAYSO_COUNT_INSERTIONS];
    if (s->uses_graphs && !s->are_same && !scorer_count_forgiven(s, out))
        return error_memory(error);
    if (s->metrics & 1 << METRIC_ENTITIES)
        entities_count(s, out);
    if (s->metrics & TERM_METRICS && !terms_count(s, out))
        return error_memory(error);
    return s->metrics & 1 << METRIC_CER && !count_chars(s, n) ? error_memory(error) : SAYSO_OK;
}

/* The reference with the fewest errors counts, but the lengths are always the first one's. */
static sayso_status count_best(sayso_scorer *s, const utterance *refs, size_t n_refs, utterance hyp,
                               sayso_counts *out, sayso_error *error)
{
    uint64_t *n = out->n;
    sayso_status status = count_errors(s, refs[0], hyp, out, error);
    uint64_t n_words = n[SAYSO_COUNT_WORDS];
    uint64_t n_chars = n[SAYSO_COUNT_CHARS];
    uint64_t fewest = n[SAYSO_COUNT_WORD_ERRORS];
    size_t best = 0;
    for (size_t i = 1; i < n_refs && status == SAYSO_OK; i++) {
        status = count_errors(s, refs[i], hyp, out, error);
        if (n[SAYSO_COUNT_WORD_ERRORS] < fewest) {
            fewest = n[SAYSO_COUNT_WORD_ERRORS];
            best = i;
        }
    }
    if (status == SAYSO_OK && best != n_refs - 1)
        status = count_errors(s, refs[best], hyp, out, error);
    uint64_t n_lost = n[SAYSO_COUNT_SUBSTITUTIONS] + n[SAYSO_COUNT_DELETIONS];
    n[SAYSO_COUNT_WORDS] = n_words;
    n[SAYSO_COUNT_CHARS] = n_chars;
    n[SAYSO_COUNT_HITS] = n_words > n_lost ? n_words - n_lost : 0;
    n[SAYSO_COUNT_WRONG_UTTERANCES] = fewest > 0;
    return status;
}

static sayso_status begin(sayso_scorer *s, const utterance *refs, size_t n_refs, utterance hyp,
                          sayso_counts *out, sayso_error *error)
{
    *out = (sayso_counts){0};
    s->aligner.edits.n = s->pardons.n = s->terms.sightings.n = 0;
    scorer_recover(s);
    for (size_t i = 0; i <= n_refs; i++)
        if ((i < n_refs ? refs[i] : hyp).text.len > LIMIT_SCORE_BYTES)
            return error_set(error, SAYSO_ERROR_LIMIT,
                             "the utterance is longer than %d MB; split it",
                             LIMIT_SCORE_BYTES >> 20);
    return SAYSO_OK;
}

/* Once it is cancelled, whatever failed did so for that reason. */
static sayso_status end(const sayso_scorer *s, sayso_status status, sayso_error *error)
{
    if (s->aligner.distance.is_cancelled)
        return error_set(error, SAYSO_ERROR_CANCELLED, "the scoring was cancelled");
    if (status == SAYSO_OK && (status = s->failure.status) != SAYSO_OK && error)
        *error = s->failure;
    return status;
}

void sayso_scorer_cancel(sayso_scorer *scorer)
{
    scorer->aligner.distance.is_cancelled = true;
}

sayso_status scorer_compare_speakers(sayso_scorer *s, utterance ref, utterance hyp, double collar,
                                     sayso_counts *out, sayso_error *error)
{
    sayso_status status = begin(s, &ref, 1, hyp, out, error);
    if (status == SAYSO_OK && (status = align(s, ref, hyp, collar, error)) == SAYSO_OK) {
        out->n[SAYSO_COUNT_WORDS] = s->aligner.ref_keys.n;
        VEC_EACH (edit, s->aligner.edits)
            out->n[SAYSO_COUNT_WORD_ERRORS] += edit->kind != SAYSO_EDIT_MATCH;
    }
    return end(s, status, error);
}

sayso_status scorer_compare(sayso_scorer *s, const utterance *refs, size_t n_refs, utterance hyp,
                            sayso_counts *out, sayso_error *error)
{
    sayso_status status = begin(s, refs, n_refs, hyp, out, error);
    sayso_counts marks = {0};
    if (status == SAYSO_OK && s->metrics & MARK_METRICS)
        status = marks_count(s, refs[0].text, hyp.text, &marks, error);
    if (status == SAYSO_OK && s->metrics & WORD_METRICS)
        status = count_best(s, refs, n_refs, hyp, out, error);
    for (int i = COUNT_MARKS; i <= COUNT_CASE_ERRORS; i++)
        out->n[i] = marks.n[i];
    if (status == SAYSO_OK &&
        ((s->metrics & 1 << METRIC_BLEU && !ngrams_count_bleu(s, refs, n_refs, hyp.text, out)) ||
         (s->metrics & 1 << METRIC_CHRF && !ngrams_count_chrf(s, refs, n_refs, hyp.text, out))))
        status = error_memory(error);
    out->n[SAYSO_COUNT_UTTERANCES] = 1;
    return end(s, status, error);
}

const char *scorer_class_of(const sayso_scorer *s, const word_edit *edit)
{
    uint32_t span = edit->ref_span;
    return span ? s->ref.spans.at[span - 1].class_name : "plain";
}

sayso_status scorer_check_text(sayso_text text, slice *out, sayso_error *error)
{
    *out = (slice){text.text ? text.text : "", text.text ? text.len_bytes : 0};
    size_t valid = utf8_valid_prefix(*out);
    if (valid == out->len)
        return SAYSO_OK;
    utf8_describe_invalid(error, out->at[valid], valid);
    return SAYSO_ERROR_ENCODING;
}

sayso_status sayso_scorer_compare(sayso_scorer *scorer, const sayso_text *references,
                                  size_t n_references, sayso_text hypothesis, sayso_counts *total,
                                  sayso_error *error)
{
    utterance texts[LIMIT_REFERENCES + 1] = {0};
    sayso_counts counts;
    sayso_status status = SAYSO_OK;
    if (!n_references || n_references > LIMIT_REFERENCES)
        return error_set(error, SAYSO_ERROR_USAGE, "there must be 1 to %d references",
                         LIMIT_REFERENCES);
    if (scorer->metrics & MEETING_METRICS)
        return error_set(error, SAYSO_ERROR_USAGE,
                         "cpwer and tcpwer are for files of speakers' segments, in stm or SegLST");
    if (scorer->words.failed || key_set_size(&scorer->words) > LIMIT_REMEMBERED_WORDS)
        scorer_forget(scorer);
    for (size_t i = 0; i <= n_references && status == SAYSO_OK; i++)
        status = scorer_check_text(i ? references[i - 1] : hypothesis, &texts[i].text, error);
    if (status == SAYSO_OK)
        status = scorer_compare(scorer, texts + 1, n_references, texts[0], &counts, error);
    if (status != SAYSO_OK) {
        scorer->aligner.edits.n = 0;
        return status;
    }
    for (size_t i = 0; i < SAYSO_N_COUNTS; i++)
        total->n[i] += counts.n[i];
    return SAYSO_OK;
}

sayso_status sayso_scorer_normalize(sayso_scorer *scorer, sayso_text text, sayso_text *out,
                                    sayso_error *error)
{
    slice checked;
    *out = (sayso_text){"", 0};
    sayso_status status = scorer_check_text(text, &checked, error);
    if (status != SAYSO_OK)
        return status;
    scorer_recover(scorer);
    scorer->line = (slice){0};
    buf_clear(&scorer->text);
    scorer_normalize(scorer, checked, &scorer->text);
    if (scorer->failure.status != SAYSO_OK)
        return error_set(error, scorer->failure.status, "%s", scorer->failure.message);
    if (scorer->text.failed)
        return error_memory(error);
    slice normalized = buf_slice(&scorer->text);
    *out = (sayso_text){normalized.at, normalized.len};
    return SAYSO_OK;
}

const sayso_edit *sayso_scorer_edit(sayso_scorer *scorer, size_t index)
{
    if (index >= scorer->aligner.edits.n)
        return NULL;
    const word_edit *edit = &scorer->aligner.edits.at[index];
    slice ref = scorer_word(scorer, edit->ref);
    slice hyp = scorer_word(scorer, edit->hyp);
    scorer->shown = (sayso_edit){
        edit->kind, {ref.at, ref.len}, {hyp.at, hyp.len}, scorer_class_of(scorer, edit)};
    return &scorer->shown;
}
