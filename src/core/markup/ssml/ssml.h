/* What passes between the steps for SSML.
 *
 * The first turns XML into plain text with frames in it, and the last turns that back into XML. A
 * frame is SSML_OPEN, a letter for its kind, its content and SSML_CLOSE; XML can hold neither
 * byte. Frames travel whole. The steps between run an ordinary step on each stretch of text.
 */
#ifndef SAYSO_CORE_MARKUP_SSML_SSML_H
#define SAYSO_CORE_MARKUP_SSML_SSML_H

#include "core/markup/phrasebook.h"
#include "core/speak/classify.h"
#include "core/steps/live.h"

enum {
    SSML_OPEN = 1,
    SSML_CLOSE = 2,
    SSML_MARKUP = 'M', /* a tag or a comment, to be written as it is */
    /* The tags of a say-as. They go, unless the speaking step makes them markup again. */
    SSML_SAY_AS = 'S',
    SSML_SAY_AS_END = 'E',
    SSML_MODE = 'D' /* "LANGUAGE,CLASS,FORMAT": how to read the text from here on */
};

/* A mode's language is a grammar's tag, or nothing for the pipeline's own, or this. */
#define SSML_LEAVE "-"

/* The length of the frame at the start of the open text, or 0 if there is none. */
static inline size_t ssml_frame_len(const step_io *io)
{
    const char *start = io->text.at + io->settled;
    const char *end =
        *start == SSML_OPEN ? memchr(start, SSML_CLOSE, io->text.len - io->settled) : NULL;
    return end && end - start > 1 ? (size_t)(end + 1 - start) : 0;
}

/* ---- elements.c ---- */

enum { SSML_FORMAT_BYTES = 8, SSML_PREFIX_BYTES = 32 };

/* How the text inside an element is read. The strings live as long as the options. The language
 * may be the name of an added pack, which is its tag and ".pack". */
typedef struct ssml_mode {
    const char *language, *class_name;
    /* A number's decimal sign; or the fields of a date, time or duration, as "dmy", with "l" for
     * milliseconds, and then the digit of its `detail`; or a telephone number's "0"; or nothing. */
    char format[SSML_FORMAT_BYTES];
    char prefix[SSML_PREFIX_BYTES]; /* one that stands for SSML's namespace */
    bool is_spelled, is_left;
} ssml_mode;

typedef struct ssml_element {
    ssml_mode mode;
    bool is_obeyed; /* and so its tags are not written */
} ssml_element;

/* The options are the pipeline's. *alias is set for a `sub`, and *warning if the element's text
 * must be left to the voice. */
ssml_element ssml_element_of(const char *name, const char **attributes, ssml_mode outer,
                             const sayso_options *options, const char **alias,
                             const char **warning);

/* ---- formats.c ---- */

typedef enum ssml_fit {
    SSML_UNFIT,    /* the text is not in the format */
    SSML_PROPOSED, /* it counts if a rule of the class reads it */
    SSML_SURE      /* any reading of it will do */
} ssml_fit;

/* Adds the text of a say-as as the language would write it. */
ssml_fit ssml_restate(slice text, slice class_name, slice format, const phrasebook *book, buf *out);

/* ---- say_as.c ---- */

/* One thread's working memory, zeros at first. */
typedef struct say_as {
    enum { SAY_AS_LEFT, SAY_AS_BY_RULES, SAY_AS_SAID } plan;
    buf said; /* for SAY_AS_SAID */
    const language *book_language;
    phrasebook book;
    walker walker;
    classifier classifier;
    buf restated;
} say_as;

/* What a say-as asks of the speaking step, whose options and state these are. */
typedef struct say_as_request {
    const language *lang;
    slice class_name, format;
    const sayso_options *options;
    void *speaker;
} say_as_request;

/* Makes the plan for the whole text of an element. */
sayso_status say_as_plan(say_as *s, const say_as_request *request, slice text, sayso_error *error);

/* Runs the speaking step on it by that plan, or on one character of a text that is spelled. */
sayso_status say_as_run(say_as *s, const say_as_request *request, step_io *io, sayso_error *error);

void say_as_free(say_as *s);

#endif
