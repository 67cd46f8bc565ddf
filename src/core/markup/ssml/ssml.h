/* What passes between the steps for SSML.
 *
 * The first turns XML into plain text with frames in it, and the last turns that back into XML. A
 * frame is SSML_OPEN, a letter for its kind, its content and SSML_CLOSE; XML can hold neither
 * byte. Frames travel whole. The steps between run an ordinary step on each stretch of text.
 */
#ifndef SAYSO_CORE_MARKUP_SSML_SSML_H
#define SAYSO_CORE_MARKUP_SSML_SSML_H

#include "core/steps/live.h"

enum {
    SSML_OPEN = 1,
    SSML_CLOSE = 2,
    SSML_MARKUP = 'M', /* a tag or a comment, to be written as it is */
    SSML_MODE = 'D'    /* "LANGUAGE,CLASS,FORMAT": how to read the text from here on */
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

/* ---- ssml_elements.c ---- */

/* How the text inside an element is read. The strings live as long as the options. The language
 * may be the name of an added pack, which is its tag and ".pack". */
typedef struct ssml_mode {
    const char *language, *class_name;
    const char *format; /* a date's order, as "dmy", or a number's decimal sign, or nothing */
    bool is_spelled, is_left;
} ssml_mode;

typedef struct ssml_element {
    ssml_mode mode;
    bool is_obeyed; /* and so its tags are not written */
} ssml_element;

/* The options are the pipeline's. *alias is
 * set for a `sub`, and *warning if the element's text must be left to the voice. */
ssml_element ssml_element_of(const char *name, const char **attributes, ssml_mode outer,
                             const sayso_options *options, const char **alias,
                             const char **warning);

/* ---- ssml_formats.c ---- */

/* Sets *out to a date or a number as the language writes it, or to nothing if the text does not
 * fit the mode's format. False if memory ran out. */
bool ssml_restate(slice text, slice format, const char *tag, buf *out);

#endif
