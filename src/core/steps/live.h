/* The steps that options put around `speak`, to fit it between a text's source and a voice.
 * docs/guides/tts.md describes what they do. */
#ifndef SAYSO_CORE_STEPS_LIVE_H
#define SAYSO_CORE_STEPS_LIVE_H

#include "core/steps/step.h"

/* Before it, in this order. */
extern const step_type unwrap_step, markdown_step;

/* Once both are open, it learns its language and lexicon from what the speaking step shares. */
sayso_status markdown_step_bind(void *step, const void *speaking, const sayso_options *options,
                                sayso_error *error);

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

/* Whether the text before pos surely ends a sentence. The dot of "Dr." or "p.m." may not. */
bool sentence_ends_at(slice text, size_t pos);

#endif
