/* The step `speak`: written text to spoken words. */
#include "core/rules/words.h"
#include "core/speak/letter_words.h"
#include "core/steps/live.h"
#include "core/steps/rule_label.h"
#include "core/text/json.h"

typedef struct speaker {
    classifier classifier;
    tag_hider tags;
    letter_marker letters;
    buf details, markup;
    bool after_span;   /* the output so far ends with a span */
    bool ends_in_word; /* and that span wants a space before another word */
    size_t plain_from; /* in the stream: no sign before it can end another sentence */
} speaker;

static void pad(step_io *io)
{
    step_put(io, io->settled, " ");
}

/* Words that stand in for a symbol must not run into their neighbours: "a+b" is "a plus b". */
static void keep_plain(speaker *s, const pack *p, size_t end, step_io *io)
{
    if (end == io->settled)
        return;
    if (s->after_span && s->ends_in_word &&
        pack_flags_at(p, io->text, io->settled) & PACK_CHAR_WORD)
        pad(io);
    step_keep(io, end);
    s->after_span = false;
}

static bool ends_with_pause(slice words)
{
    return words.len && (words.at[words.len - 1] == ',' || words.at[words.len - 1] == ':');
}

static slice as_markup(speaker *s, slice words, step_io *io)
{
    buf_clear(&s->markup);
    user_add_markup(words, &s->markup);
    io->out->failed |= s->markup.failed;
    return buf_slice(&s->markup);
}

static void put_span(speaker *s, const language *lang, const candidate *span, step_io *io)
{
    const pack *p = &lang->pack;
    slice words = span->spoken;
    step_label label = rule_label(p, span->rule);
    if (io->edits && !span->is_verbatim && words_have_sign(words))
        label.flags |= SAYSO_SPAN_LAST_RESORT;
    if (span->rival) {
        buf_clear(&s->details);
        json_writer j = json_begin(&s->details);
        json_name(&j, "ambiguous_with", pack_string(p, span->rival));
        json_end(&j);
        io->out->failed |= s->details.failed;
        label.flags |= SAYSO_SPAN_AMBIGUOUS;
        label.details = buf_slice(&s->details);
    }
    if (!s->after_span)
        s->ends_in_word = pack_flags_before(p, io->text, span->start) & PACK_CHAR_WORD;
    if (s->ends_in_word && pack_flags_at(p, words, 0) & PACK_CHAR_WORD)
        pad(io);
    bool is_markup = span->is_verbatim && lang->lexicon->is_for_ssml;
    step_replace(io, span->end - (span->keeps_dot && !candidate_is_unchanged(span)),
                 is_markup ? as_markup(s, words, io) : words, &label);
    if (words.len)
        s->ends_in_word =
            ends_with_pause(words) || pack_flags_before(p, words, words.len) & PACK_CHAR_WORD;
    s->after_span = true;
}

/* The words of the user's lexicon are respelled for a voice, but are otherwise as they were given.
 */
static bool marks_letters(const language *lang, const candidate *span)
{
    if (candidate_is_unchanged(span))
        return false;
    return lang->respells_letters ? !span->is_verbatim : lang->joins_letters && span->rule->says.n;
}

/* Starts a line for each sentence that starts in the plain text up to `end`, or right there. `view`
 * has its tags hidden: one may start a sentence, but none starts inside it. */
static void break_sentences(speaker *s, const pack *p, slice view, size_t end, step_io *io)
{
    size_t origin = io->origin[EDIT_IN];
    for (size_t pos = io->settled; pos <= end && pos < io->text.len; utf8_next(io->text.at, &pos)) {
        bool is_in_tag = pos && view.at[pos - 1] != io->text.at[pos - 1];
        if (!is_in_tag && sentence_starts_at(io->text, pos,
                                             s->plain_from > origin ? s->plain_from - origin : 0)) {
            keep_plain(s, p, pos, io);
            step_put(io, pos, "\n");
            s->plain_from = origin + pos;
        }
    }
}

static sayso_status speak(const language *lang, speaker *s, bool splits, step_io *io,
                          sayso_error *error)
{
    s->classifier.depth = io->edits ? CLASSIFY_RIVAL : CLASSIFY_WINNER;
    slice text;
    sayso_status status =
        tags_hide(&s->tags, step_tag_input(io), TAG_AS_LINE_BREAK, lang->lexicon, &text, error);
    if (status != SAYSO_OK)
        return status;
    classifier_begin(&s->classifier, lang, text, io->final);
    s->classifier.shapes.with_tags = io->text.at;
    for (;;) {
        candidate span;
        status = classifier_next(&s->classifier, io->settled, &span, error);
        if (status != SAYSO_OK)
            return status;
        if (splits)
            break_sentences(s, &lang->pack, text, span.start, io);
        keep_plain(s, &lang->pack, span.start, io);
        if (!span.rule)
            return SAYSO_OK;
        /* A sign that has no name in the language stays, but is reported. So is a mark
         * between numbers, such as the comma of "1,2", which needs a space after it, and a word
         * that may be a guess. */
        bool is_unread = span.rule->is_last_resort &&
                         (words_have_sign(span.spoken) || !words_have_letter(span.spoken));
        if ((is_unread || rule_may_guess(span.rule) || !candidate_is_unchanged(&span)) &&
            !language_leaves(lang, span.rule)) {
            if (marks_letters(lang, &span) &&
                (status = letters_mark(&s->letters, lang, &span.spoken, error)) != SAYSO_OK)
                return status;
            put_span(s, lang, &span, io);
        }
        keep_plain(s, &lang->pack, span.end, io);
        s->plain_from = io->origin[EDIT_IN] + span.end - span.keeps_dot;
    }
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    return speak(step, state, false, io, error);
}

static sayso_status run_by_sentence(const void *step, void *state, step_io *io, sayso_error *error)
{
    return speak(step, state, true, io, error);
}

static void reset(void *state)
{
    speaker *s = state;
    s->after_span = false;
    s->plain_from = 0;
    tag_hider_reset(&s->tags);
}

static void release(void *state)
{
    speaker *s = state;
    classifier_free(&s->classifier);
    tag_hider_free(&s->tags);
    letter_marker_free(&s->letters);
    buf_free(&s->details);
    buf_free(&s->markup);
}

#define SPEAKING_STEP(run_function)                                                                \
    {                                                                                              \
        .name = "speak", .open = language_open_step, .close = language_close_step,                 \
        .state_size = sizeof(speaker), .reset = reset, .release = release, .run = (run_function)   \
    }

const step_type speak_step = SPEAKING_STEP(run);
const step_type speak_sentences_step = SPEAKING_STEP(run_by_sentence);
