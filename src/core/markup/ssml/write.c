/* The last step for SSML: frames become tags again, and the text between them is escaped. */
#include "core/markup/ssml/ssml.h"
#include "core/text/unicode.h"
#include "core/text/utf8.h"

typedef struct writer {
    bool after_word; /* the output ends in a letter or a digit */
    bool at_seam;    /* and an element has gone since, so that two words could run together */
} writer;

static void put_frame(writer *w, step_io *io, size_t len)
{
    static const step_label unreported = {0};
    const char *frame = io->text.at + io->settled;
    bool is_markup = frame[1] == SSML_MARKUP;
    step_replace(io, io->settled + len, (slice){frame + 2, is_markup ? len - 3 : 0}, &unreported);
    w->after_word &= !is_markup;
    w->at_seam = w->after_word;
}

static sayso_status run(const void *step, void *state, step_io *io, sayso_error *error)
{
    writer *w = state;
    (void)step, (void)error;
    while (io->settled < io->text.len) {
        size_t len = ssml_frame_len(io);
        if (len) {
            put_frame(w, io, len);
            continue;
        }
        size_t next = io->settled;
        int32_t c = utf8_next(io->text.at, &next);
        w->after_word = unicode_is_in(c, CATEGORY_LETTER | CATEGORY_MARK | CATEGORY_NUMBER);
        if (w->at_seam && w->after_word)
            step_put(io, io->settled, " ");
        w->at_seam = false;
        if (c == '&' || c == '<' || c == '>')
            step_put(io, next, c == '&' ? "&amp;" : c == '<' ? "&lt;" : "&gt;");
        else
            step_keep(io, next);
    }
    return SAYSO_OK;
}

static void reset(void *state)
{
    *(writer *)state = (writer){0};
}

const step_type ssml_write_step = {
    .name = "ssml", .state_size = sizeof(writer), .reset = reset, .run = run};
