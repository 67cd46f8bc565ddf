/* The steps that options put around `speak`, to fit it between a text's source and a voice.
 * docs/guides/tts.md describes what they do. */
#ifndef SAYSO_CORE_STEPS_LIVE_H
#define SAYSO_CORE_STEPS_LIVE_H

#include "core/steps/step.h"

/* Before it, in this order. */
extern const step_type unwrap_step, markdown_step;

/* Tells an opened `markdown` which words to leave whole. The lexicon must outlast its runs. */
void markdown_use_lexicon(void *step, const user_lexicon *lexicon);

extern const step_type speak_step;

/* In its place: it also starts a line at each sentence, which takes the written text to tell. */
extern const step_type speak_sentences_step;

/* After it, in this order. */
extern const step_type sentences_step, asr_step, words_step;

/* For SSML, in this order, in place of `clean`, `speak` and `words`. */
extern const step_type ssml_read_step, ssml_clean_step, ssml_speak_step, ssml_words_step,
    ssml_write_step;

/* Whether a sentence starts at pos. No sign before `plain_from` can end one: those were read as
 * part of a span, like the dot of "Dr.". */
bool sentence_starts_at(slice text, size_t pos, size_t plain_from);

#endif
